package org.joffload.loader.device;

import java.lang.foreign.MemorySegment;
import java.util.Optional;
import org.joffload.spi.PluginMemory;

/**
 * A range of device memory.
 *
 * @param owner the resource that keeps it alive
 * @param lease what shows the collector that the resource can still be used; see {@link Resource#closeWhenDropped}
 * @param isWhole whether it is all of that resource's memory
 */
record Span(Resource owner, Object lease, PluginMemory memory, long offset, long bytes, boolean isWhole) {
    static Span whole(Resource owner, PluginMemory memory, long bytes) {
        return new Span(owner, new Object(), memory, 0, bytes, true);
    }

    void useOn(long queueBit) {
        owner.useOn(queueBit);
        Reclaimer.keepUntilHere(lease);
    }

    Span slice(long start, long length) {
        if (start == 0 && length == bytes) {
            return this;
        }
        return new Span(owner, lease, memory, offset + start, length, false);
    }

    DeviceCore device() {
        return owner.device();
    }

    void checkCopyableTo(Span target) {
        if (overlaps(target)) {
            throw new IllegalArgumentException("cannot copy between ranges of one buffer that overlap");
        }
    }

    private boolean overlaps(Span other) {
        boolean comparable = memory.equals(other.memory)
                || (device().equals(other.device()) && memory.address().isPresent());
        return comparable && start() < other.start() + other.bytes && other.start() < start() + bytes;
    }

    /** Returns the address if there is one: wrapped memory can start anywhere, even inside another buffer. */
    long start() {
        return memory.address().orElse(0) + offset;
    }

    Optional<MemorySegment> hostView() {
        Optional<MemorySegment> whole = memory.hostView();
        return whole.isPresent() ? Optional.of(whole.get().asSlice(offset, bytes)) : whole;
    }

    /** Blocks, after waiting for the queues that have used the memory. */
    void write(MemorySegment source) {
        whenIdle(() -> device().transfers().write(source, this));
        if (isWhole) {
            owner.setFault(null);
        }
    }

    /** Like {@link #read}, but throws instead if a kernel that wrote here has faulted. */
    void readResult(MemorySegment target) {
        awaitFault().ifPresent(Fault::report);
        read(target);
    }

    /** Waits for the queues that have used the memory, and leaves their faults for others to report. */
    void awaitUses() {
        owner.uses().forEach(Fence::await);
    }

    /** Waits for the queues that have used the memory, and returns the fault of a kernel that wrote to it. */
    Optional<Fault> awaitFault() {
        awaitUses();
        return owner.fault();
    }

    /** Blocks, after waiting for the queues that have used the memory. If it fails, the target is as it was. */
    void read(MemorySegment target) {
        whenIdle(() -> device().transfers().readAllOrNothing(this, target));
    }

    /** Like {@link #read}, but faster for a target that is dropped if this fails. */
    void readIntoNew(MemorySegment target) {
        whenIdle(() -> device().transfers().read(this, target));
    }

    private void whenIdle(Runnable access) {
        owner.pin();
        Reclaimer.keepUntilHere(lease);
        try {
            owner.uses().forEach(Fence::awaitAndReport);
            access.run();
        } finally {
            owner.unpin();
        }
    }
}
