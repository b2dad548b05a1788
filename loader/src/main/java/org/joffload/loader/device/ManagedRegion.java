package org.joffload.loader.device;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.ReentrantLock;
import org.joffload.DataRegion;
import org.joffload.DeviceBuffer;
import org.joffload.Mapping;
import org.jspecify.annotations.Nullable;

/** A user's holds on a device's {@link MapTable}. */
final class ManagedRegion implements DataRegion {
    private final DeviceCore device;
    // A second close() must not return while the first is still copying back.
    private final ReentrantLock closing = new ReentrantLock();
    private volatile @Nullable List<MapTable.Hold> holds;

    private ManagedRegion(DeviceCore device, List<MapTable.Hold> holds) {
        this.device = device;
        this.holds = holds;
    }

    static ManagedRegion enter(DeviceCore device, List<MappedData> data) {
        List<MapTable.Hold> holds = device.mappings().enter(data);
        ManagedRegion region = new ManagedRegion(device, holds);
        device.mappings().abandonWhenDropped(region, holds);
        return region;
    }

    @Override
    public void updateDevice(Object hostData) {
        MappedData data = dataOf(hostData);
        device.gate()
                .run(() -> find(data).ifPresent(span -> span.write(data.range().segment())));
        Reclaimer.keepUntilHere(this);
    }

    @Override
    public void updateHost(Object hostData) {
        MappedData data = dataOf(hostData);
        HostRange.checkWritable(data.range().segment());
        device.gate()
                .run(() -> find(data)
                        .ifPresent(span -> span.readResult(data.range().segment())));
        Reclaimer.keepUntilHere(this);
    }

    @Override
    public DeviceBuffer buffer(Object hostData) {
        MappedData data = dataOf(hostData);
        Span span = device.gate()
                .call(() -> find(data))
                .orElseThrow(() -> new IllegalArgumentException(
                        device.mappings().withTable(data.range() + " is not mapped on " + device)));
        return ManagedBuffer.view(span, data.range().scalar(), false, this::isOpen);
    }

    @Override
    public void close() {
        closing.lock();
        try {
            List<MapTable.Hold> held = holds;
            if (held != null && !device.gate().runIfOpen(() -> device.mappings().exit(held, () -> holds = null))) {
                holds = null;
                if (held.stream().anyMatch(hold -> hold.data().copiesOut())) {
                    device.gate().refuseIfExiting("the region's data was not copied back");
                }
            }
        } finally {
            closing.unlock();
            Reclaimer.keepUntilHere(this);
        }
    }

    private boolean isOpen() {
        return holds != null;
    }

    private Optional<Span> find(MappedData data) {
        if (!isOpen()) {
            throw new IllegalStateException("the region is closed");
        }
        return data.range().bytes() == 0 ? Optional.empty() : device.mappings().find(data);
    }

    private static MappedData dataOf(Object hostData) {
        return MappedData.of(hostData instanceof Mapping mapping ? mapping : Mapping.alloc(hostData));
    }
}
