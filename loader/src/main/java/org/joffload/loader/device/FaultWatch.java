package org.joffload.loader.device;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.util.Objects.requireNonNull;

import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Optional;
import org.joffload.OffloadException;
import org.joffload.spi.PluginMemory;
import org.joffload.spi.PluginQueue;
import org.joffload.spi.TranslatedKernel;
import org.jspecify.annotations.Nullable;

/**
 * Brings the faults that translated kernels report from one queue to its fences. The queue's lock guards it.
 *
 * <p>All such kernels on the queue write to one record. A batch with any that can fault ends by copying the record to
 * the host and clearing it, so a launch itself costs no extra command.
 */
final class FaultWatch {
    private static final int BYTES = TranslatedKernel.FAULT_RECORD_BYTES;

    private final DeviceCore device;
    private final PluginQueue queue;
    private final SmallSet<HiddenParameters> launched = new SmallSet<>();
    private volatile @Nullable PluginMemory record;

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
                            .map(kernel -> new Fault(
                                    FaultReport.describe(kernel, device.info().id(), copy.toArray(JAVA_INT))));
        } finally {
            device.faultRecords().giveCopy(copy);
        }
    }
}
