#include "core/modules.h"

#include <cstring>

#include "core/constructors.h"
#include "core/driver.h"
#include "core/graphs.h"
#include "support/system.h"
#include "twin/build.h"
#include "twin/source.h"

namespace sim {

Twin* Module::twin() {
    if (loadedTwin) return loadedTwin->get();
    std::optional<std::string> source = sourceOf(bytes);
    if (!source) return loadedTwin.emplace().get();
    std::vector<std::string> functionNames = constructorFunctions(image), globalNames;
    for (auto& kernel : image.kernels) functionNames.push_back(kernel.first);
    for (auto& global : image.globalSizes) globalNames.push_back(global.first);
    auto built = std::make_shared<Twin>(buildTwin(*source, functionNames, globalNames), note);
    return loadedTwin.emplace(built).get();
}

const SimKernel* Module::twinFunction(const std::string& symbol) {
    return twin() && twin()->kernels.count(symbol) ? &twin()->kernels.at(symbol) : nullptr;
}

std::shared_ptr<Block> Module::global(const std::string& symbol) {
    if (auto found = globals.find(symbol); found != globals.end()) return found->second;
    if (!image.globalSizes.count(symbol)) refuse(Status::notFound);
    size_t size = image.globalSizes.at(symbol);
    const SimGlobal* variable = twin() && twin()->globals.count(symbol) ? &twin()->globals.at(symbol) : nullptr;
    if (variable && variable->size != size) {
        violate(Status::unknown,
                format("%s has %zu bytes in the image and %lu in the twin", symbol.c_str(), size, variable->size));
    }
    auto block = newBlock(Place::global, size);
    if (!variable) {
        memset(block->start(), 0, size);
        fillConstructorObject(*this, symbol, *block);
    } else if (variable->readOnly) {
        memcpy(block->start(), variable->address, size);  // A write to the twin's own would crash.
    } else {
        block->storage = nullptr;
        block->twin = *loadedTwin;
        block->handle = reinterpret_cast<uintptr_t>(variable->address);
    }
    add(block, *device);
    return globals[symbol] = block;
}

void* loadModule(const void* image) {
    Device& device = current();
    require(image, "the image is null");
    auto module = std::make_shared<Module>();
    module->device = &device;
    module->bytes = imageBytes(image);
    module->image = vendor::load(module->bytes, device);
    if (!vendor::hasContexts) module->borrowed = image;
    runHipConstructors(*module);
    setLastImage(module->image.description);
    return add(module, device);
}

void unloadModule(const void* handle) {
    auto module = find<Module>(handle);
    require(module->queuedUses == 0, "queued work still uses the module");
    require(!isInAGraph(*module), "a live graph has a kernel of the module");
    for (auto& global : module->globals) require(global.second->queuedUses == 0, "queued work still uses a global");
    for (auto& function : module->functions) objects.erase(function.second->handle);
    for (auto& global : module->globals) objects.erase(global.second->handle);
    objects.erase(module->handle);
    runHipDestructors(*module);
    if (module->borrowed && !module->lost) {
        require(readForeign(module->borrowed, module->bytes.size()) == module->bytes,
                "the image's bytes were changed or freed while the module was loaded");
    }
}

void* getFunction(const void* handle, const char* name) {
    auto module = find<Module>(handle);
    require(name, "the name is null");
    if (!module->image.kernels.count(name)) refuse(Status::notFound);
    std::shared_ptr<Function>& function = module->functions[name];
    if (!function) {
        function = std::make_shared<Function>();
        function->module = module;
        function->name = name;
        function->info = module->image.kernels.at(name);
    }
    return add(function, *module->device);
}

std::shared_ptr<Block> getGlobal(const void* module, const char* name) {
    require(name, "the name is null");
    return find<Module>(module)->global(name);
}

int suggestedBlock(const Function& function, int limit) {
    require(limit >= 0, "the limit is negative");
    int size = std::min(function.device->isLarge() ? 768 : 256, int(function.info.maxThreads));
    return limit > 0 ? std::min(size, limit) : size;
}

}  // namespace sim
