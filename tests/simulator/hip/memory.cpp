// HIP's memory calls.
#include "core/memory.h"

#include "hip/front.h"

using namespace sim;

#if HIP_VERSION_MAJOR < 7
using HostSource = void*;
#else
using HostSource = const void*;
#endif

hipError_t hipMalloc(void** address, size_t size) {
    return hip(__func__, [&] { out(address) = allocateDevice(size); });
}

hipError_t hipFree(void* address) {
    return hip(__func__, [&] { freeMemory(Place::device, address); });
}

hipError_t hipHostMalloc(void** address, size_t size, unsigned flags) {
    return hip(__func__, [&] {
        constexpr unsigned coherence = hipHostMallocCoherent | hipHostMallocNonCoherent;
        constexpr unsigned known = hipHostMallocPortable | hipHostMallocMapped | hipHostMallocWriteCombined |
                                   hipHostMallocNumaUser | coherence;
        require(!(flags & ~known) && (flags & coherence) != coherence, "unknown or conflicting flags");
        out(address) = allocatePinned(size, flags & hipHostMallocPortable, flags & hipHostMallocMapped);
    });
}

hipError_t hipHostGetDevicePointer(void** address, void* mapped, unsigned flags) {
    return hip(__func__, [&] { out(address) = addressOnDevice(mapped, flags); });
}

hipError_t hipHostFree(void* address) {
    return hip(__func__, [&] { freeMemory(Place::pinned, address); });
}

hipError_t hipMemGetAddressRange(hipDeviceptr_t* base, size_t* size, hipDeviceptr_t address) {
    return hip(__func__, [&] {
        require(base && size, "unlike CUDA, HIP writes both results");
        auto block = blockAt(address);
        if (!block) refuse(Status::notFound);
        *base = block->start();
        *size = block->size;
    });
}

hipError_t hipPointerGetAttribute(void* value, hipPointer_attribute attribute, hipDeviceptr_t address) {
    return hip(__func__, [&] {
        auto block = blockAt(address);
        if (!block) refuse(Status::invalidValue);
        if (attribute == HIP_POINTER_ATTRIBUTE_MEMORY_TYPE) {
            out(static_cast<unsigned*>(value)) =
                block->place == Place::pinned ? hipMemoryTypeHost : hipMemoryTypeDevice;
        } else {
            require(attribute == HIP_POINTER_ATTRIBUTE_DEVICE_ORDINAL, "the attribute is not simulated");
            out(static_cast<int*>(value)) = block->device->ordinal;
        }
    });
}

hipError_t hipMemcpyHtoDAsync(hipDeviceptr_t to, HostSource from, size_t size, hipStream_t stream) {
    return hip(__func__, [&] { copyToDevice(to, from, size, stream); });
}

hipError_t hipMemcpyDtoHAsync(void* to, hipDeviceptr_t from, size_t size, hipStream_t stream) {
    return hip(__func__, [&] { copyToHost(to, from, size, stream); });
}

hipError_t hipMemcpyDtoDAsync(hipDeviceptr_t to, hipDeviceptr_t from, size_t size, hipStream_t stream) {
    return hip(__func__, [&] { copyOnDevices(to, current(), from, current(), size, stream); });
}

hipError_t hipMemcpyPeerAsync(void* to, int target, const void* from, int source, size_t size, hipStream_t stream) {
    return hip(__func__, [&] { copyOnDevices(to, deviceAt(target), from, deviceAt(source), size, stream); });
}

hipError_t hipMemsetD8Async(hipDeviceptr_t to, unsigned char value, size_t count, hipStream_t stream) {
    return hip(__func__, [&] { fill(to, value, sizeof value, count, stream); });
}

hipError_t hipMemsetD16Async(hipDeviceptr_t to, unsigned short value, size_t count, hipStream_t stream) {
    return hip(__func__, [&] { fill(to, value, sizeof value, count, stream); });
}

hipError_t hipMemsetD32Async(hipDeviceptr_t to, int value, size_t count, hipStream_t stream) {
    return hip(__func__, [&] { fill(to, value, sizeof value, count, stream); });
}
