package org.joffload.loader.queue;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.util.Objects.requireNonNull;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.joffload.OffloadException;
import org.joffload.spi.KernelAbi;
import org.joffload.spi.PluginMemory;
import org.joffload.spi.PluginQueue;
import org.jspecify.annotations.Nullable;

/**
 * Brings the faults that translated kernels report from one queue to its batches. The queue's lock guards it.
 *
 * <p>All such kernels on the queue write to one record. A batch with any that can fault ends by copying the record to
 * the host and clearing it, so a launch itself costs no extra command. A blocking launch gets a record to itself if the
 * CPU can read that in place, which saves those two commands.
 */
public final class FaultWatch {
    private static final int BYTES = KernelAbi.FAULT_RECORD_BYTES;

    // With more calls than this at once, the rest use the queue's record.
    private static final int MAX_CALL_RECORDS = 32;

    /** A record that one blocking launch at a time has to itself. */
    private static final class CallRecord {
        private final PluginMemory memory;
        private final MemorySegment view;
        private final Supplier<int @Nullable []> report = this::takeReport;
        private long lastBatch = -1;

        private CallRecord(PluginMemory memory) {
            this.memory = memory;
            view = memory.hostView().orElseThrow().fill((byte) 0);
        }

        private int @Nullable [] takeReport() {
            int[] found = reportIn(view);
            if (found != null) {
                view.fill((byte) 0);
            }
            return found;
        }
    }

    private final FaultRecords records;
    private final PluginQueue queue;
    private volatile @Nullable PluginMemory shared;
    private boolean isSharedInUse;
    private final List<CallRecord> ofCalls = new ArrayList<>();
    private boolean isInCall;

    FaultWatch(FaultRecords records, PluginQueue queue) {
        this.records = records;
        this.queue = queue;
    }

    /** Returns the queue's record, for kernels that are about to be launched. */
    public PluginMemory sharedRecord(boolean canFault) {
        PluginMemory memory = shared;
        if (memory == null) {
            memory = records.takeRecord();
            clear(memory);
            shared = memory;
        }
        isSharedInUse |= canFault;
        return memory;
    }

    /** Like {@link #sharedRecord}, for a launch that is no part of a graph. */
    public PluginMemory recordForLaunch(WorkQueue owner, boolean canFault) {
        CallRecord own = isInCall && canFault ? freeCallRecord(owner) : null;
        if (own == null) {
            return sharedRecord(canFault);
        }
        own.lastBatch = owner.batchNumber();
        owner.batch().willReport(own.report);
        return own.memory;
    }

    private @Nullable CallRecord freeCallRecord(WorkQueue owner) {
        for (CallRecord own : ofCalls) {
            if (owner.hasEnded(own.lastBatch)) {
                return own;
            }
        }
        if (ofCalls.size() == MAX_CALL_RECORDS || sharedRecord(false).hostView().isEmpty()) {
            return null;
        }
        ofCalls.add(new CallRecord(records.takeRecord()));
        return ofCalls.getLast();
    }

    /** The batch that begins has one command, which its caller waits for. */
    void beginCall() {
        isInCall = true;
    }

    /** Never throws, because the fence that follows must be made. */
    void endBatch(Batch batch) {
        if (isSharedInUse) {
            copyShared(batch);
        }
        isInCall = false;
        isSharedInUse = false;
    }

    /** The queue is idle. */
    void close() {
        Optional.ofNullable(shared).ifPresent(records::giveRecord);
        ofCalls.forEach(own -> records.giveRecord(own.memory));
    }

    private void copyShared(Batch batch) {
        PluginMemory memory = requireNonNull(shared);
        try {
            MemorySegment copy = records.takeCopy();
            queue.read(memory, 0, copy);
            clear(memory);
            batch.willReport(() -> readCopy(copy));
        } catch (OffloadException e) {
            // It may not be clear, so the next launch takes another.
            shared = null;
            batch.fail(e);
        }
    }

    private void clear(PluginMemory memory) {
        queue.fill(memory, 0, BYTES, 0, Integer.BYTES);
    }

    private int @Nullable [] readCopy(MemorySegment copy) {
        int[] report = reportIn(copy);
        records.giveCopy(copy);
        return report;
    }

    private static int @Nullable [] reportIn(MemorySegment record) {
        return record.get(JAVA_INT, 0) == 0 ? null : record.asSlice(0, BYTES).toArray(JAVA_INT);
    }
}
