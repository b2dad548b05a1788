package org.joffload.loader.device;

import java.lang.foreign.MemorySegment;
import java.util.Optional;
import org.joffload.spi.PluginMemory;

/** A range of device memory, and the resource that keeps it alive. */
record Span(Resource owner, PluginMemory memory, long offset, long bytes) {
    Span slice(long start, long length) {
        return new Span(owner, memory, offset + start, length);
    }

    DeviceCore device() {
        return owner.device();
    }

    boolean overlaps(Span other) {
        return memory.equals(other.memory) && offset < other.offset + other.bytes && other.offset < offset + bytes;
    }

    Optional<MemorySegment> hostView() {
        return memory.hostView().map(whole -> whole.asSlice(offset, bytes));
    }

    /** Blocks, after waiting for the queues that have used the memory. */
    void write(MemorySegment source) {
        whenIdle(() -> device().transfers().write(source, this));
    }

    /** Blocks, after waiting for the queues that have used the memory. */
    void read(MemorySegment target) {
        whenIdle(() -> device().transfers().read(this, target));
    }

    private void whenIdle(Runnable access) {
        owner.pin();
        try {
            owner.uses().forEach(Fence::awaitAndReport);
            access.run();
        } finally {
            owner.unpin();
        }
    }
}
