#include "core/constructors.h"

#include <cstring>

#include "support/text.h"

namespace sim {
namespace {

constexpr const char *hipInit = "amdgcn.device.init", *hipFini = "amdgcn.device.fini";
constexpr const char *cudaInit = "nvptx$device$init", *cudaFini = "nvptx$device$fini";

// Returns <function> of __init_array_object_<function>_<hash>_<priority>, or nothing for another name.
std::string functionOf(const std::string& symbol) {
    if (!startsWith(symbol, "__init_array_object_") && !startsWith(symbol, "__fini_array_object_")) return "";
    std::string rest = symbol.substr(strlen("__init_array_object_"));
    return rest.substr(0, rest.rfind('_', rest.rfind('_') - 1));
}

void runIfPresent(Module& module, const char* kernel, const char* function) {
    const SimKernel* body = module.image.kernels.count(kernel) ? module.twinFunction(function) : nullptr;
    if (body && module.twin()->run(*body, {}, nullptr) != Outcome::finished) fault(*module.device);
    module.device->checkSound();
}

uintptr_t readPointer(const Module& module, uintptr_t address) {
    auto place = reinterpret_cast<const uintptr_t*>(address);
    require(address % sizeof *place == 0, "the array of functions is misaligned");
    deviceRange(*module.device, place, sizeof *place);
    return *place;
}

Outcome callEntry(Module& module, uintptr_t entry) {
    auto address = reinterpret_cast<const void*>(readPointer(module, entry));
    for (const std::string& name : constructorFunctions(module.image)) {
        const SimKernel* function = module.twinFunction(name);
        if (function && function->address == address) return module.twin()->run(*function, {}, nullptr);
    }
    violate(Status::launchFailed, format("%p is not a constructor or destructor in this module's twin", address));
}

}  // namespace

std::vector<std::string> constructorFunctions(const Image& image) {
    std::vector<std::string> names;
    if (image.kernels.count(hipInit)) names.push_back("simDeviceInit");
    if (image.kernels.count(hipFini)) names.push_back("simDeviceFini");
    for (auto& global : image.globalSizes) {
        if (std::string name = functionOf(global.first); !name.empty()) names.push_back(name);
    }
    return names;
}

void runHipConstructors(Module& module) { runIfPresent(module, hipInit, "simDeviceInit"); }

void runHipDestructors(Module& module) { runIfPresent(module, hipFini, "simDeviceFini"); }

bool isRunByHip(const std::string& kernel) { return kernel == hipInit || kernel == hipFini; }

void fillConstructorObject(Module& module, const std::string& symbol, Block& block) {
    const SimKernel* function = module.twinFunction(functionOf(symbol));
    if (function) memcpy(block.start(), &function->address, std::min(block.size, sizeof function->address));
}

bool isArrayWalker(const std::string& kernel) { return kernel == cudaInit || kernel == cudaFini; }

Outcome walkArray(Module& module, const std::string& kernel) {
    constexpr uintptr_t step = sizeof(void*);
    std::string array = kernel == cudaInit ? "__init_array" : "__fini_array";
    uintptr_t start = readPointer(module, module.global(array + "_start")->handle);
    uintptr_t end = readPointer(module, module.global(array + "_end")->handle);
    Outcome outcome = Outcome::finished;
    // The comparisons are those of the code that LLVM 19 emits. It skips a lone destructor, and does not survive
    // null bounds for the destructors.
    if (kernel == cudaInit) {
        for (uintptr_t at = start; at != end && outcome == Outcome::finished; at += step)
            outcome = callEntry(module, at);
    } else if (end - step > start) {
        for (uintptr_t at = end - step; at >= start && outcome == Outcome::finished; at -= step) {
            outcome = callEntry(module, at);
        }
    }
    return outcome;
}

}  // namespace sim
