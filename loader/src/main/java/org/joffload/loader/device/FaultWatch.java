package org.joffload.loader.device;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.util.Objects.requireNonNull;

import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.joffload.OffloadException;
import org.joffload.spi.PluginMemory;
import org.joffload.spi.PluginQueue;
import org.joffload.spi.TranslatedKernel;
import org.jspecify.annotations.Nullable;

/**
 * Brings the faults that translated kernels report from one queue to its fences. The queue's lock guards it.
 *
 * <p>All such kernels on the queue write to one record. A batch with any that can fault ends by copying the record to
 * the host and clearing it, so a launch itself costs no extra command. A blocking launch gets a record to itself if the CPU can
 * read that in place, and then needs no command at all.
 */
final class FaultWatch {
    private static final int BYTES = TranslatedKernel.FAULT_RECORD_BYTES;

    private final DeviceCore device;
    private final PluginQueue queue;
    private final SmallSet<HiddenParameters> launched = new SmallSet<>();
    private volatile @Nullable PluginMemory record;

    // Clear, and in no launch. The fence that passes puts it back, without the queue's lock.
    private final AtomicReference<@Nullable PluginMemory> spareForCall = new AtomicReference<>();

    FaultWatch(DeviceCore device, PluginQueue queue) {
        this.device = device;
        this.queue = queue;
    }

    /** Returns the record for a kernel that is about to be launched. */
    PluginMemory watch(HiddenParameters kernel) {
        PluginMemory memory = record;
        if (memory == null) {
            memory = device.faultRecords().takeRecord();
            clear(memory);
            record = memory;
        }
        if (!kernel.translated().faults().isEmpty()) {
            launched.add(kernel);
        }
        return memory;
    }

    /** Like {@link #watch}, for the only launch of a batch. */
    PluginMemory watchAlone(HiddenParameters kernel, Batch batch) {
        PluginMemory shared = record;
        if (shared == null
                || shared.hostView().isEmpty()
                || kernel.translated().faults().isEmpty()) {
            return watch(kernel);
        }
        PluginMemory spare = spareForCall.getAndSet(null);
        PluginMemory own = spare != null ? spare : device.faultRecords().takeRecord();
        MemorySegment view = own.hostView().orElseThrow();
        if (spare == null) {
            view.fill((byte) 0);
        }
        batch.willReport(() -> readInPlace(own, view, kernel));
        return own;
    }

    private Optional<Fault> readInPlace(PluginMemory own, MemorySegment view, HiddenParameters kernel) {
        Optional<Fault> fault = view.get(JAVA_INT, 0) == 0 ? Optional.empty() : Optional.of(describe(kernel, view));
        if (fault.isPresent() || !spareForCall.compareAndSet(null, own)) {
            device.faultRecords().giveRecord(own);
        }
        return fault;
    }

    private Fault describe(HiddenParameters kernel, MemorySegment record) {
        return new Fault(FaultReport.describe(
                kernel, device.id(), record.asSlice(0, BYTES).toArray(JAVA_INT)));
    }

    /** Never throws, because the fence that follows must be made. */
    void endBatch(Batch batch) {
        if (launched.isEmpty()) {
            return;
        }
        List<HiddenParameters> kernels = launched.toList();
        launched.clear();
        PluginMemory memory = requireNonNull(record);
        try {
            MemorySegment copy = device.faultRecords().takeCopy();
            queue.read(memory, 0, copy);
            clear(memory);
            batch.willReport(() -> read(copy, kernels));
        } catch (OffloadException e) {
            // It may not be clear, so the next launch takes another.
            record = null;
            batch.willReport(() -> Optional.of(new Fault(e)));
        }
    }

    /** The queue is idle. */
    void close() {
        Optional.ofNullable(record).ifPresent(device.faultRecords()::giveRecord);
        Optional.ofNullable(spareForCall.get()).ifPresent(device.faultRecords()::giveRecord);
    }

    private void clear(PluginMemory memory) {
        queue.fill(memory, 0, BYTES, 0, Integer.BYTES);
    }

    private Optional<Fault> read(MemorySegment copy, List<HiddenParameters> kernels) {
        try {
            int number = copy.get(JAVA_INT, 0);
            return number == 0
                    ? Optional.empty()
                    : kernels.stream()
                            .filter(kernel -> kernel.number() == number)
                            .findFirst()
                            .map(kernel -> describe(kernel, copy));
        } finally {
            device.faultRecords().giveCopy(copy);
        }
    }
}
