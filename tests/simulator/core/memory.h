// Device memory and pinned memory, and the copies and fills that use them.
#pragma once

#include "core/device.h"
#include "core/storage.h"
#include "core/streams.h"

namespace sim {

enum class Place { device, pinned, global };

struct Block : Object {
    std::string describe() const override;
    char* start() const { return reinterpret_cast<char*>(handle); }
    bool isReachableFrom(const Device& user) const {
        return device == &user || portable || (place == Place::device && user.peers.count(device->ordinal));
    }

    Place place = Place::device;
    size_t size = 0;
    bool portable = false;
    bool mapped = false;  // Pinned memory for which the caller asked for an address on the device.
    std::shared_ptr<Storage> storage;
    std::shared_ptr<void> twin;  // Holds the bytes instead, for a global that kernels see.
};

// Returns a block with fresh storage that is not yet live.
std::shared_ptr<Block> newBlock(Place place, size_t size);

// Returns the live block that has this address, or null.
std::shared_ptr<Block> blockAt(const void* address);

// Returns the block that holds the whole range, which must be memory of this device.
std::shared_ptr<Block> deviceRange(const Device& device, const void* start, size_t size);

// Size 0 gives null, and freeing null does nothing.
void* allocateDevice(size_t size);
void* allocatePinned(size_t size, bool portable, bool mapped);
void freeMemory(Place place, const void* address);

// Addresses are unified, so kernels find mapped memory where the host does.
void* addressOnDevice(void* mapped, unsigned flags);

// Checked work of a size that is not 0, for a stream or a graph.
Step copyingToDevice(void* to, const void* from, size_t size);
Step copyingToHost(void* to, const void* from, size_t size);
Step copyingOnDevices(void* to, Device& target, const void* from, Device& source, size_t size);
Step filling(void* to, uint32_t pattern, size_t width, size_t count);

void copyToDevice(void* to, const void* from, size_t size, const void* stream);
void copyToHost(void* to, const void* from, size_t size, const void* stream);
void copyOnDevices(void* to, Device& target, const void* from, Device& source, size_t size, const void* stream);
void fill(void* to, uint32_t pattern, size_t width, size_t count, const void* stream);

// The copies without a stream, which also take pageable memory.
void copyToDeviceNow(void* to, const void* from, size_t size);
void copyToHostNow(void* to, const void* from, size_t size);

}  // namespace sim
