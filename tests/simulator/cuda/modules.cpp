// CUDA's modules, functions and launches.
#include <cstdio>
#include <cstring>

#include "core/launch.h"
#include "cuda/front.h"

using namespace sim;

namespace {

// The size of a log buffer is passed in place of a pointer, and comes back as the number of bytes written.
struct JitLog {
    char* buffer = nullptr;
    void** size = nullptr;

    void write(const std::string& text) const {
        unsigned room = size ? unsigned(reinterpret_cast<uintptr_t>(*size)) : 0;
        if (!buffer || room == 0) return;
        snprintf(buffer, room, "%s", text.c_str());
        *size = reinterpret_cast<void*>(strlen(buffer));
    }
};

unsigned dynamicSharedLimit(const Function& function) {
    return function.dynamicSharedLimit.value_or(defaultShared - std::min(defaultShared, function.info.staticShared));
}

int attributeOf(const Function& function, CUfunction_attribute attribute) {
    // clang-format off
    switch (attribute) {
        case CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK: return function.info.maxThreads;
        case CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES: return function.info.staticShared;
        case CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES: return dynamicSharedLimit(function);
        case CU_FUNC_ATTRIBUTE_NUM_REGS: return 32;
        case CU_FUNC_ATTRIBUTE_CONST_SIZE_BYTES: return 0;
        case CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES: return function.info.localBytes;
        default: violate(Status::invalidValue, format("attribute %d is not simulated", attribute));
    }
    // clang-format on
}

// However small the launch, the driver sets local memory aside for every thread that the card can hold, and keeps it.
void reserveStacks(const Function& function) {
    Device& device = *function.device;
    size_t needed = size_t(function.info.localBytes) * threadsPerMultiprocessor(device) * multiprocessors(device);
    if (needed <= device.stacks) return;
    if (needed - device.stacks > device.memory - device.used) refuse(Status::outOfMemory);
    device.used += needed - device.stacks;
    device.stacks = needed;
}

Arguments argumentsOf(void** each, void** extra) {
    Arguments arguments{each};
    for (; extra && extra[0] != CU_LAUNCH_PARAM_END; extra += 2) {
        if (extra[0] == CU_LAUNCH_PARAM_BUFFER_POINTER) {
            arguments.packed = extra[1];
        } else {
            require(extra[0] == CU_LAUNCH_PARAM_BUFFER_SIZE && extra[1], "extra has an unknown or null entry");
            arguments.packedSize = *static_cast<size_t*>(extra[1]);
        }
    }
    return arguments;
}

}  // namespace

Step sim::launching(const char* call, CUfunction handle, const Shape& shape, void** each, void** extra) {
    auto function = find<Function>(handle);
    LaunchLimits limits{
        {maxBlock[0], maxBlock[1], maxBlock[2]}, {maxGrid[0], maxGrid[1], maxGrid[2]}, dynamicSharedLimit(*function)};
    Step step = launching(call, *function, shape, limits, argumentsOf(each, extra));
    reserveStacks(*function);
    return step;
}

CUresult cuModuleLoadData(CUmodule* module, const void* image) {
    return cuda(__func__, [&] { out(module) = static_cast<CUmodule>(loadModule(image)); });
}

CUresult cuModuleLoadDataEx(CUmodule* module, const void* image, unsigned count, CUjit_option* options, void** values) {
    return cuda(__func__, [&] {
        require(count == 0 || (options && values), "the options are null");
        JitLog errors, info;
        for (unsigned i = 0; i < count; i++) {
            require(unsigned(options[i]) < CU_JIT_NUM_OPTIONS, "unknown option");
            if (options[i] == CU_JIT_ERROR_LOG_BUFFER) errors.buffer = static_cast<char*>(values[i]);
            if (options[i] == CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES) errors.size = &values[i];
            if (options[i] == CU_JIT_INFO_LOG_BUFFER) info.buffer = static_cast<char*>(values[i]);
            if (options[i] == CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES) info.size = &values[i];
        }
        info.write("");
        try {
            out(module) = static_cast<CUmodule>(loadModule(image));
        } catch (const Failure& failure) {
            bool compiled = failure.status == Status::invalidPtx || failure.status == Status::unsupportedPtx;
            errors.write(compiled ? failure.reason : "");
            throw;
        }
        errors.write("");
    });
}

CUresult cuModuleUnload(CUmodule module) {
    return cuda(__func__, [&] { unloadModule(module); });
}

CUresult cuModuleGetFunction(CUfunction* function, CUmodule module, const char* name) {
    return cuda(__func__, [&] { out(function) = static_cast<CUfunction>(getFunction(module, name)); });
}

CUresult cuModuleGetGlobal(CUdeviceptr* address, size_t* size, CUmodule module, const char* name) {
    return cuda(__func__, [&] {
        require(address || size, "both results are null");
        auto block = getGlobal(module, name);
        if (address) *address = block->handle;
        if (size) *size = block->size;
    });
}

CUresult cuFuncGetAttribute(int* value, CUfunction_attribute attribute, CUfunction function) {
    return cuda(__func__, [&] { out(value) = attributeOf(*find<Function>(function), attribute); });
}

CUresult cuFuncSetAttribute(CUfunction handle, CUfunction_attribute attribute, int value) {
    return cuda(__func__, [&] {
        auto function = find<Function>(handle);
        require(attribute == CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, "the attribute is not simulated");
        require(value >= 0 && value + function->info.staticShared <= optInShared(*function->device),
                "static and dynamic shared memory together exceed the device's opt-in limit");
        function->dynamicSharedLimit = value;
    });
}

CUresult cuOccupancyMaxPotentialBlockSize(int* grid, int* block, CUfunction function, CUoccupancyB2DSize, size_t,
                                          int limit) {
    return cuda(__func__, [&] {
        out(block) = suggestedBlock(*find<Function>(function), limit);
        out(grid) = 2 * multiprocessors(current());
    });
}

CUresult cuLaunchKernel(CUfunction handle, unsigned gridX, unsigned gridY, unsigned gridZ, unsigned blockX,
                        unsigned blockY, unsigned blockZ, unsigned shared, CUstream on, void** each, void** extra) {
    const char* name = __func__;
    return cuda(name, [&] {
        auto lane = laneIfCurrent(stream(on));
        enqueue(lane, launching(name, handle, {{gridX, gridY, gridZ}, {blockX, blockY, blockZ}, shared}, each, extra));
    });
}
