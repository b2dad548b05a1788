// CUDA's graphs.
#include "core/graphs.h"

#include "cuda/front.h"

using namespace sim;

// These versions are in every driver for CUDA 12.
static_assert(std::is_same_v<decltype(&cuGraphAddKernelNode), PFN_cuGraphAddKernelNode_v12000>);
static_assert(std::is_same_v<decltype(&cuGraphAddMemcpyNode), PFN_cuGraphAddMemcpyNode_v10000>);
static_assert(std::is_same_v<decltype(&cuGraphAddMemsetNode), PFN_cuGraphAddMemsetNode_v10000>);
static_assert(std::is_same_v<decltype(&cuGraphInstantiateWithFlags), PFN_cuGraphInstantiateWithFlags_v11040>);

namespace {

void checkIsCurrent(CUcontext context) {
    if (&deviceOf(context) != &current()) violate(Status::invalidContext, "the node's context is not the current one");
}

void* endOfCopy(CUmemorytype type, const void* host, CUdeviceptr device) {
    require(type == CU_MEMORYTYPE_HOST || type == CU_MEMORYTYPE_DEVICE, "the memory type is not simulated");
    return type == CU_MEMORYTYPE_HOST ? const_cast<void*>(host) : pointer(device);
}

Step copying(const CUDA_MEMCPY3D& copy) {
    size_t size = copy.WidthInBytes;
    require(size > 0 && copy.Height == 1 && copy.Depth == 1, "only one row, which is not empty, is simulated");
    require(!(copy.srcXInBytes | copy.srcY | copy.srcZ | copy.dstXInBytes | copy.dstY | copy.dstZ),
            "offsets are not simulated");
    require(!copy.srcLOD && !copy.dstLOD && !copy.reserved0 && !copy.reserved1, "a reserved member is not 0");
    for (size_t pitch : {copy.srcPitch, copy.dstPitch}) {
        require(pitch == 0 || (pitch >= size && pitch <= INT32_MAX), "a pitch is less than the width, or too large");
    }
    const void* from = endOfCopy(copy.srcMemoryType, copy.srcHost, copy.srcDevice);
    void* to = endOfCopy(copy.dstMemoryType, copy.dstHost, copy.dstDevice);
    if (copy.srcMemoryType == CU_MEMORYTYPE_HOST) {
        require(copy.dstMemoryType == CU_MEMORYTYPE_DEVICE, "a copy within the host is not simulated");
        return copyingToDevice(to, from, size);
    }
    return copy.dstMemoryType == CU_MEMORYTYPE_HOST ? copyingToHost(to, from, size)
                                                    : copyingOnDevices(to, current(), from, current(), size);
}

}  // namespace

CUresult cuGraphCreate(CUgraph* created, unsigned flags) {
    return cuda(__func__, [&] { out(created) = static_cast<CUgraph>(createGraph(flags)); });
}

CUresult cuGraphDestroy(CUgraph graph) {
    return cuda(__func__, [&] { destroyGraph(graph); });
}

CUresult cuGraphAddKernelNode(CUgraphNode* added, CUgraph graph, const CUgraphNode* dependencies, size_t count,
                              const CUDA_KERNEL_NODE_PARAMS* kernel) {
    const char* name = __func__;
    return cuda(name, [&] {
        require(kernel, "the parameters are null");
        require(!kernel->kern && !kernel->ctx, "a library's kernel is not simulated");
        Shape shape{{kernel->gridDimX, kernel->gridDimY, kernel->gridDimZ},
                    {kernel->blockDimX, kernel->blockDimY, kernel->blockDimZ},
                    kernel->sharedMemBytes};
        Step step = launching(name, kernel->func, shape, kernel->kernelParams, kernel->extra);
        out(added) = addNode(graph, dependencies, count, std::move(step));
    });
}

CUresult cuGraphAddMemcpyNode(CUgraphNode* added, CUgraph graph, const CUgraphNode* dependencies, size_t count,
                              const CUDA_MEMCPY3D* copy, CUcontext context) {
    return cuda(__func__, [&] {
        require(copy, "the parameters are null");
        checkIsCurrent(context);
        out(added) = addNode(graph, dependencies, count, copying(*copy));
    });
}

CUresult cuGraphAddMemsetNode(CUgraphNode* added, CUgraph graph, const CUgraphNode* dependencies, size_t count,
                              const CUDA_MEMSET_NODE_PARAMS* fill, CUcontext context) {
    return cuda(__func__, [&] {
        require(fill, "the parameters are null");
        checkIsCurrent(context);
        Step step = fillingRows(pointer(fill->dst), fill->value, fill->elementSize, fill->width, fill->height);
        out(added) = addNode(graph, dependencies, count, std::move(step));
    });
}

CUresult cuGraphInstantiateWithFlags(CUgraphExec* created, CUgraph graph, unsigned long long flags) {
    return cuda(__func__, [&] { out(created) = static_cast<CUgraphExec>(instantiate(graph, flags)); });
}

CUresult cuGraphLaunch(CUgraphExec executable, CUstream on) {
    return cuda(__func__, [&] { launchGraph(executable, stream(on)); });
}

CUresult cuGraphExecDestroy(CUgraphExec executable) {
    return cuda(__func__, [&] { destroyExecutable(executable); });
}
