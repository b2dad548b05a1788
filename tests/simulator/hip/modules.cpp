// HIP's modules, functions and launches.
#include "core/launch.h"
#include "hip/front.h"
#include "hip/release.h"

using namespace sim;

namespace {

unsigned dynamicSharedLimit(const Function& function) {
    return sharedPerBlock - std::min(sharedPerBlock, function.info.staticShared);
}

int attributeOf(const Function& function, hipFunction_attribute attribute) {
    // clang-format off
    switch (attribute) {
        case HIP_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK: return function.info.maxThreads;
        case HIP_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES: return function.info.staticShared;
        case HIP_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES: return dynamicSharedLimit(function);
        case HIP_FUNC_ATTRIBUTE_NUM_REGS: return 32;
        case HIP_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES: return 0;
        default: violate(Status::invalidValue, format("attribute %d is not simulated", attribute));
    }
    // clang-format on
}

// Unlike CUDA, HIP takes the entries in one order only, and its end marker is not null.
Arguments argumentsOf(void** each, void** extra) {
    if (!extra) return {each};
    require(extra[0] == HIP_LAUNCH_PARAM_BUFFER_POINTER && extra[2] == HIP_LAUNCH_PARAM_BUFFER_SIZE && extra[3] &&
                extra[4] == HIP_LAUNCH_PARAM_END,
            "extra must be BUFFER_POINTER, buffer, BUFFER_SIZE, &size, END");
    return {each, extra[1], *static_cast<size_t*>(extra[3])};
}

// The hardware counts threads, not blocks, in 32 bits for each axis.
unsigned mostBlocks(int axis, unsigned block) {
    return std::min(unsigned(maxGrid[axis]), UINT32_MAX / std::max(block, 1u));
}

}  // namespace

Step sim::launching(const char* call, hipFunction_t handle, const Shape& shape, void** each, void** extra) {
    auto function = find<Function>(handle);
    LaunchLimits limits{{maxBlock[0], maxBlock[1], maxBlock[2]},
                        {mostBlocks(0, shape.block.x), mostBlocks(1, shape.block.y), mostBlocks(2, shape.block.z)},
                        dynamicSharedLimit(*function)};
    return launching(call, *function, shape, limits, argumentsOf(each, extra));
}

hipError_t hipModuleLoadData(hipModule_t* module, const void* image) {
    return hip(__func__, [&] { out(module) = static_cast<hipModule_t>(loadModule(image)); });
}

hipError_t hipModuleUnload(hipModule_t module) {
    return hip(__func__, [&] { unloadModule(module); });
}

hipError_t hipModuleGetFunction(hipFunction_t* function, hipModule_t module, const char* name) {
    return hip(__func__, [&] { out(function) = static_cast<hipFunction_t>(getFunction(module, name)); });
}

hipError_t hipModuleGetGlobal(hipDeviceptr_t* address, size_t* size, hipModule_t module, const char* name) {
    return hip(__func__, [&] {
        require(address || size, "both results are null");
        auto block = getGlobal(module, name);
        if (address) *address = block->start();
        if (size) *size = block->size;
    });
}

hipError_t hipFuncGetAttribute(int* value, hipFunction_attribute attribute, hipFunction_t function) {
    return hip(__func__, [&] { out(value) = attributeOf(*find<Function>(function), attribute); });
}

hipError_t hipModuleOccupancyMaxPotentialBlockSize(int* grid, int* block, hipFunction_t function, size_t, int limit) {
    return hip(__func__, [&] {
        out(block) = suggestedBlock(*find<Function>(function), limit);
        out(grid) = 2 * multiprocessors(current());
    });
}

hipError_t hipModuleLaunchKernel(hipFunction_t handle, unsigned gridX, unsigned gridY, unsigned gridZ, unsigned blockX,
                                 unsigned blockY, unsigned blockZ, unsigned shared, hipStream_t stream, void** each,
                                 void** extra) {
    const char* name = __func__;
    return hip(name, [&] {
        auto lane = laneIfCurrent(stream);
        passArguments(handle, false);
        enqueue(lane, launching(name, handle, {{gridX, gridY, gridZ}, {blockX, blockY, blockZ}, shared}, each, extra));
    });
}
