package org.joffload.loader.memory;

import java.lang.foreign.MemorySegment;
import java.util.Deque;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;
import org.joffload.OutOfDeviceMemoryException;
import org.joffload.loader.support.Cleanup;
import org.joffload.spi.PluginDevice;
import org.joffload.spi.PluginMemory;
import org.jspecify.annotations.Nullable;

/** A device's pinned memory for {@link CallTransfers}: a block for each call, reused until the device closes. */
final class PinnedBlocks {
    // Above this, a wait costs little beside the copy, and a lane's overlap gains more.
    static final long BYTES = 1 << 20;
    private static final int MAX_BLOCKS = 16;

    private final PluginDevice device;
    private final Semaphore unallocated = new Semaphore(MAX_BLOCKS);
    private final Queue<PluginMemory> allocations = new ConcurrentLinkedQueue<>();
    private final Deque<MemorySegment> free = new ConcurrentLinkedDeque<>();

    PinnedBlocks(PluginDevice device) {
        this.device = device;
    }

    /** Returns null if all are taken and no more can be pinned. */
    @Nullable
    MemorySegment tryTake() {
        MemorySegment block = free.poll();
        if (block != null || !unallocated.tryAcquire()) {
            return block;
        }
        try {
            PluginMemory pinned = device.allocatePinned(BYTES);
            allocations.add(pinned);
            return pinned.hostView().orElseThrow();
        } catch (OutOfDeviceMemoryException e) {
            unallocated.release();
            return null;
        } catch (RuntimeException e) {
            unallocated.release();
            throw e;
        }
    }

    void give(MemorySegment block) {
        free.push(block);
    }

    void close() {
        allocations.forEach(pinned -> Cleanup.attempt("release staging memory", pinned::release));
    }
}
