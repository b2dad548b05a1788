#include "core/memory.h"

#include <cstring>

namespace sim {
namespace {

constexpr size_t largestPinned = size_t(16) << 30;

// Keeps freed blocks, poisoned, for a while: a stale address then names nothing, and reads nonsense.
void quarantine(std::shared_ptr<Storage> storage) {
    static auto& freed = *new std::deque<std::shared_ptr<Storage>>;
    storage->poisonAll();
    freed.push_back(std::move(storage));
    if (freed.size() > 64) freed.pop_front();
}

void checkInside(const Block& block, const void* start, size_t size) {
    size_t offset = static_cast<const char*>(start) - block.start();
    if (size <= block.size - offset) return;
    violate(Status::invalidValue, format("%zu bytes at offset %zu overrun a block of %zu", size, offset, block.size));
}

std::shared_ptr<Block> pinnedRange(const Device& device, const void* start, size_t size) {
    auto block = blockAt(start);
    if (!block || block->place != Place::pinned)
        violate(Status::invalidValue, format("%p is not pinned memory", start));
    if (block->device != &device && !block->portable) {
        violate(Status::invalidValue,
                format("%p is pinned for device %d and not portable", start, block->device->ordinal));
    }
    checkInside(*block, start, size);
    return block;
}

// The host's side of a copy without a stream. Returns whether it is pinned.
bool checkHostRange(const void* start, size_t size) {
    require(start, "the host address is null");
    return blockAt(start) && pinnedRange(current(), start, size);
}

Step copying(void* to, const void* from, size_t size, std::vector<std::shared_ptr<Object>> uses) {
    return {[=] { memcpy(to, from, size); }, std::move(uses), {}};
}

}  // namespace

std::string Block::describe() const {
    if (place == Place::global) return "";
    return format("%s of %zu bytes", place == Place::pinned ? "pinned block" : "allocation", size);
}

std::shared_ptr<Block> newBlock(Place place, size_t size) {
    auto block = std::make_shared<Block>();
    block->place = place;
    block->size = size;
    block->storage = std::make_shared<Storage>(size);
    block->handle = reinterpret_cast<uintptr_t>(block->storage->data());
    return block;
}

std::shared_ptr<Block> blockAt(const void* address) {
    auto at = reinterpret_cast<uintptr_t>(address);
    auto after = objects.upper_bound(at);
    if (after == objects.begin()) return nullptr;
    auto block = std::dynamic_pointer_cast<Block>(std::prev(after)->second);
    return block && at - block->handle < block->size ? block : nullptr;
}

std::shared_ptr<Block> deviceRange(const Device& device, const void* start, size_t size) {
    auto block = blockAt(start);
    if (!block || block->place == Place::pinned || block->device != &device) {
        violate(Status::invalidValue, format("%p is not live memory of device %d", start, device.ordinal));
    }
    checkInside(*block, start, size);
    return block;
}

void* allocateDevice(size_t size) {
    Device& device = current();
    if (size == 0) return nullptr;
    if (size > device.memory - device.used) refuse(Status::outOfMemory);
    void* address = add(newBlock(Place::device, size), device);
    device.used += size;
    return address;
}

void* allocatePinned(size_t size, bool portable, bool mapped) {
    Device& device = current();
    if (size == 0) return nullptr;
    if (size > largestPinned) refuse(Status::outOfMemory);
    auto block = newBlock(Place::pinned, size);
    block->portable = portable;
    block->mapped = mapped;
    return add(block, device);
}

void* addressOnDevice(void* mapped, unsigned flags) {
    require(flags == 0, "the flags must be 0");
    require(pinnedRange(current(), mapped, 1)->mapped, "the memory was not allocated as mapped");
    return mapped;
}

void freeMemory(Place place, const void* address) {
    current();
    if (!address) return;
    auto block = blockAt(address);
    if (!block || block->start() != address || block->place != place) {
        violate(Status::invalidValue, format("%p was already freed, or did not come from the matching call", address));
    }
    if (!block->portable) checkCurrent(*block, "memory");
    require(block->queuedUses == 0, "queued work still uses the memory");
    bool intact = block->storage->fencesIntact();
    if (place == Place::device) block->device->used -= block->size;
    objects.erase(block->handle);
    quarantine(block->storage);
    if (!intact) violate(Status::invalidValue, "something wrote just outside the " + block->describe());
}

Step copyingToDevice(void* to, const void* from, size_t size) {
    return copying(to, from, size, {deviceRange(current(), to, size), pinnedRange(current(), from, size)});
}

Step copyingToHost(void* to, const void* from, size_t size) {
    return copying(to, from, size, {pinnedRange(current(), to, size), deviceRange(current(), from, size)});
}

Step copyingOnDevices(void* to, Device& target, const void* from, Device& source, size_t size) {
    Step step = copying(to, from, size, {deviceRange(target, to, size), deviceRange(source, from, size)});
    auto a = reinterpret_cast<uintptr_t>(to), b = reinterpret_cast<uintptr_t>(from);
    require(a + size <= b || b + size <= a, "the ranges overlap");
    return step;
}

Step filling(void* to, uint32_t pattern, size_t width, size_t count) {
    require(reinterpret_cast<uintptr_t>(to) % width == 0, "the address is misaligned for the pattern");
    require(count <= SIZE_MAX / width, "the count is too large");
    size_t size = count * width;
    auto run = [=, bytes = static_cast<char*>(to)] {
        memcpy(bytes, &pattern, width);
        for (size_t done = width; done < size; done *= 2) memcpy(bytes + done, bytes, std::min(done, size - done));
    };
    return {run, {deviceRange(current(), to, size)}, {}};
}

void copyToDevice(void* to, const void* from, size_t size, const void* stream) {
    auto lane = laneOf(stream);
    if (size > 0) enqueue(lane, copyingToDevice(to, from, size));
}

void copyToHost(void* to, const void* from, size_t size, const void* stream) {
    auto lane = laneOf(stream);
    if (size > 0) enqueue(lane, copyingToHost(to, from, size));
}

void copyOnDevices(void* to, Device& target, const void* from, Device& source, size_t size, const void* stream) {
    auto lane = laneOf(stream);
    target.checkSound();
    source.checkSound();
    if (size > 0) enqueue(lane, copyingOnDevices(to, target, from, source, size));
}

void fill(void* to, uint32_t pattern, size_t width, size_t count, const void* stream) {
    auto lane = laneOf(stream);
    if (count > 0) enqueue(lane, filling(to, pattern, width, count));
}

void copyToDeviceNow(void* to, const void* from, size_t size) {
    Device& device = current();
    if (size == 0) return;
    auto block = deviceRange(device, to, size);
    bool pinned = checkHostRange(from, size);
    synchronizeStream(nullptr);
    if (pinned) {
        memcpy(to, from, size);
        return;
    }
    // With pageable memory the call returns once the bytes are staged. They arrive in the order of the null stream.
    auto arrive = [=, staged = std::string(static_cast<const char*>(from), size)] {
        if (blockAt(to) == block) memcpy(to, staged.data(), size);
    };
    enqueue(device.nullLane, {std::move(arrive), {}, {}});
}

void copyToHostNow(void* to, const void* from, size_t size) {
    Device& device = current();
    if (size == 0) return;
    deviceRange(device, from, size);
    checkHostRange(to, size);
    synchronizeStream(nullptr);
    memcpy(to, from, size);
}

}  // namespace sim
