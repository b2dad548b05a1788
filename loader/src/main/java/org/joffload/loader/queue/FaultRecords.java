package org.joffload.loader.queue;

import java.lang.foreign.MemorySegment;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.joffload.loader.support.Cleanup;
import org.joffload.spi.KernelAbi;
import org.joffload.spi.PluginDevice;
import org.joffload.spi.PluginMemory;

/** A device's fault records, and the pinned memory that they are copied to. Both are reused until the device closes. */
final class FaultRecords {
    private static final int BYTES = KernelAbi.FAULT_RECORD_BYTES;
    private static final int COPIES_PER_ALLOCATION = 128;

    private final PluginDevice plugin;
    private final Queue<PluginMemory> allocations = new ConcurrentLinkedQueue<>();
    private final Queue<PluginMemory> freeRecords = new ConcurrentLinkedQueue<>();
    private final Queue<MemorySegment> freeCopies = new ConcurrentLinkedQueue<>();

    FaultRecords(PluginDevice plugin) {
        this.plugin = plugin;
    }

    /** Returns device memory with any content. */
    PluginMemory takeRecord() {
        PluginMemory record = freeRecords.poll();
        return record != null ? record : kept(plugin.allocate(BYTES));
    }

    void giveRecord(PluginMemory record) {
        freeRecords.add(record);
    }

    /** Returns pinned memory that holds zeros. */
    MemorySegment takeCopy() {
        MemorySegment copy = freeCopies.poll();
        while (copy == null) {
            MemorySegment pinned = kept(plugin.allocatePinned((long) COPIES_PER_ALLOCATION * BYTES))
                    .hostView()
                    .orElseThrow();
            for (long index = 0; index < COPIES_PER_ALLOCATION; index++) {
                freeCopies.add(pinned.asSlice(index * BYTES, BYTES));
            }
            copy = freeCopies.poll();
        }
        return copy.fill((byte) 0);
    }

    void giveCopy(MemorySegment copy) {
        freeCopies.add(copy);
    }

    void close() {
        allocations.forEach(memory -> Cleanup.attempt("free a fault record", memory::release));
    }

    private PluginMemory kept(PluginMemory memory) {
        allocations.add(memory);
        return memory;
    }
}
