// CUDA's memory calls.
#include "core/memory.h"

#include "cuda/front.h"

using namespace sim;

CUresult cuMemAlloc(CUdeviceptr* address, size_t size) {
    return cuda(__func__, [&] {
        require(address && size > 0, "the size is 0, or the place for the result is null");
        *address = reinterpret_cast<CUdeviceptr>(allocateDevice(size));
    });
}

CUresult cuMemFree(CUdeviceptr address) {
    return cuda(__func__, [&] { freeMemory(Place::device, pointer(address)); });
}

CUresult cuMemHostAlloc(void** address, size_t size, unsigned flags) {
    return cuda(__func__, [&] {
        constexpr unsigned known = CU_MEMHOSTALLOC_PORTABLE | CU_MEMHOSTALLOC_DEVICEMAP | CU_MEMHOSTALLOC_WRITECOMBINED;
        require(!(flags & ~known), "unknown flags");
        out(address) = allocatePinned(size, flags & CU_MEMHOSTALLOC_PORTABLE, flags & CU_MEMHOSTALLOC_DEVICEMAP);
    });
}

CUresult cuMemHostGetDevicePointer(CUdeviceptr* address, void* mapped, unsigned flags) {
    return cuda(__func__, [&] { out(address) = reinterpret_cast<CUdeviceptr>(addressOnDevice(mapped, flags)); });
}

CUresult cuMemFreeHost(void* address) {
    return cuda(__func__, [&] { freeMemory(Place::pinned, address); });
}

CUresult cuMemGetAddressRange(CUdeviceptr* base, size_t* size, CUdeviceptr address) {
    return cuda(__func__, [&] {
        current();
        auto block = blockAt(pointer(address));
        if (!block) refuse(Status::notFound);
        if (base) *base = block->handle;
        if (size) *size = block->size;
    });
}

CUresult cuPointerGetAttribute(void* value, CUpointer_attribute attribute, CUdeviceptr address) {
    return cuda(__func__, [&] {
        auto block = blockAt(pointer(address));
        if (!block) refuse(Status::invalidValue);
        if (attribute == CU_POINTER_ATTRIBUTE_MEMORY_TYPE) {
            out(static_cast<unsigned*>(value)) =
                block->place == Place::pinned ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE;
        } else {
            require(attribute == CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL, "the attribute is not simulated");
            out(static_cast<int*>(value)) = block->device->ordinal;
        }
    });
}

CUresult cuMemcpyHtoDAsync(CUdeviceptr to, const void* from, size_t size, CUstream on) {
    return cuda(__func__, [&] { copyToDevice(pointer(to), from, size, stream(on)); });
}

CUresult cuMemcpyDtoHAsync(void* to, CUdeviceptr from, size_t size, CUstream on) {
    return cuda(__func__, [&] { copyToHost(to, pointer(from), size, stream(on)); });
}

CUresult cuMemcpyDtoDAsync(CUdeviceptr to, CUdeviceptr from, size_t size, CUstream on) {
    return cuda(__func__, [&] { copyOnDevices(pointer(to), current(), pointer(from), current(), size, stream(on)); });
}

CUresult cuMemcpyPeerAsync(CUdeviceptr to, CUcontext target, CUdeviceptr from, CUcontext source, size_t size,
                           CUstream on) {
    return cuda(__func__, [&] {
        copyOnDevices(pointer(to), deviceOf(target), pointer(from), deviceOf(source), size, stream(on));
    });
}

CUresult cuMemcpyHtoD(CUdeviceptr to, const void* from, size_t size) {
    return cuda(__func__, [&] { copyToDeviceNow(pointer(to), from, size); });
}

CUresult cuMemcpyDtoH(void* to, CUdeviceptr from, size_t size) {
    return cuda(__func__, [&] { copyToHostNow(to, pointer(from), size); });
}

CUresult cuMemsetD8Async(CUdeviceptr to, unsigned char value, size_t count, CUstream on) {
    return cuda(__func__, [&] { fill(pointer(to), value, sizeof value, count, stream(on)); });
}

CUresult cuMemsetD16Async(CUdeviceptr to, unsigned short value, size_t count, CUstream on) {
    return cuda(__func__, [&] { fill(pointer(to), value, sizeof value, count, stream(on)); });
}

CUresult cuMemsetD32Async(CUdeviceptr to, unsigned value, size_t count, CUstream on) {
    return cuda(__func__, [&] { fill(pointer(to), value, sizeof value, count, stream(on)); });
}
