package org.joffload.loader.queue;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.MemorySegment;
import java.util.Optional;
import org.joffload.spi.PluginMemory;
import org.joffload.spi.PluginQueue;
import org.jspecify.annotations.Nullable;

/**
 * A fault record that one batch at a time has to itself, so that it is cleared only after a fault. When the batch has
 * run, the CPU reads the record in place if it can, or else its flag. With neither, the batch ends by copying the record.
 */
final class OwnRecord implements Batch.Report {
    private final FaultRecords records;
    private final FaultRecord record;
    // The record or its flag. The first int of either is 0 until a kernel faults.
    private final @Nullable MemorySegment visible;
    private final boolean isInPlace;
    private @Nullable MemorySegment copy;
    private boolean isCopied;
    private boolean isClear;
    // Hands the other fields from the thread that ends a batch to the one that begins the next.
    private volatile boolean isTaken;

    OwnRecord(FaultRecords records, PluginMemory memory, Optional<PluginMemory> flag) {
        this.records = records;
        record = new FaultRecord(memory, flag.orElse(memory));
        visible = record.flag().hostView().orElse(null);
        isInPlace = memory.hostView().isPresent();
    }

    FaultRecord record() {
        return record;
    }

    boolean isFree() {
        return !isTaken;
    }

    /** Makes it ready for the batch that is being filled. It is free again when that has taken its report. */
    void begin(PluginQueue queue) {
        if (!isClear && !isInPlace) {
            FaultRecords.clear(record.memory(), queue);
        }
        if (!isClear && visible != null) {
            visible.fill((byte) 0);
        }
        isClear = false;
        isCopied = false;
        isTaken = true;
    }

    /** Follows the batch's last kernel. */
    void end(PluginQueue queue, boolean allRaiseFlag) {
        if (!isInPlace && (visible == null || !allRaiseFlag)) {
            queue.read(record.memory(), 0, copy());
            isCopied = true;
        }
    }

    @Override
    public int @Nullable [] take(boolean hasFailed) {
        try {
            int[] report = hasFailed ? null : read();
            isClear = !hasFailed && report == null;
            return report;
        } finally {
            isTaken = false;
        }
    }

    private int @Nullable [] read() {
        if (isCopied || visible == null) {
            return FaultRecords.reportIn(copy());
        }
        if (isInPlace) {
            return FaultRecords.reportIn(visible);
        }
        if (visible.get(JAVA_INT, 0) == 0) {
            return null;
        }
        records.fetch(record.memory(), copy());
        return FaultRecords.reportIn(copy());
    }

    private MemorySegment copy() {
        if (copy == null) {
            copy = records.takeCopy();
        }
        return copy;
    }
}
