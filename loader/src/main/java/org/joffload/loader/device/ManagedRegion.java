package org.joffload.loader.device;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.joffload.DataRegion;
import org.joffload.DeviceBuffer;
import org.joffload.Mapping;
import org.jspecify.annotations.Nullable;

/** A user's holds on a device's {@link MapTable}. */
final class ManagedRegion implements DataRegion {
    private final DeviceCore device;
    private final AtomicReference<@Nullable List<MapTable.Hold>> holds;

    ManagedRegion(DeviceCore device, List<MapTable.Hold> holds) {
        this.device = device;
        this.holds = new AtomicReference<>(holds);
    }

    @Override
    public void updateDevice(Object hostData) {
        MappedData data = dataOf(hostData);
        device.gate().run(() -> find(data).ifPresent(span -> device.mappings().copyIn(data.range(), span)));
    }

    @Override
    public void updateHost(Object hostData) {
        MappedData data = dataOf(hostData);
        HostRange.checkWritable(data.range().segment());
        device.gate().run(() -> find(data).ifPresent(span -> copyOut(span, data.range())));
    }

    @Override
    public DeviceBuffer buffer(Object hostData) {
        MappedData data = dataOf(hostData);
        Span span = device.gate()
                .call(() -> find(data))
                .orElseThrow(() -> new IllegalArgumentException(data.range() + " is not mapped on " + device));
        return ManagedBuffer.view(span, data.range().scalar(), false, this::isOpen);
    }

    @Override
    public void close() {
        List<MapTable.Hold> held = holds.get();
        if (held != null) {
            device.gate().runIfOpen(() -> device.mappings().exit(held, () -> holds.compareAndSet(held, null)));
        }
    }

    private boolean isOpen() {
        return holds.get() != null;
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

    private static void copyOut(Span source, HostRange target) {
        source.owner().uses().forEach(Fence::await);
        Optional<Fault> fault = source.owner().fault();
        if (fault.isPresent()) {
            throw fault.get().report();
        }
        source.read(target.segment());
    }
}
