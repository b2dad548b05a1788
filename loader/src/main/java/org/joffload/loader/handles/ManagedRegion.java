package org.joffload.loader.handles;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import java.util.stream.Stream;
import org.joffload.DataRegion;
import org.joffload.DeviceBuffer;
import org.joffload.Mapping;
import org.joffload.loader.binding.PackedRegion;
import org.joffload.loader.binding.PackedTable;
import org.joffload.loader.mapping.HostRange;
import org.joffload.loader.mapping.MapTable;
import org.joffload.loader.mapping.MappedData;
import org.joffload.loader.mapping.Region;
import org.joffload.loader.memory.Buffer;
import org.joffload.loader.memory.Span;
import org.joffload.loader.queue.DeviceContext;
import org.joffload.loader.support.Cleanup;
import org.joffload.loader.support.StackRoom;

/** A region as the user sees it. */
final class ManagedRegion implements DataRegion {
    private final DeviceContext device;
    private final MapTable table;
    private final PackedTable packedTable;
    private final Region region;
    private final List<PackedRegion> packed;
    // A second close() must not return while the first is still copying back.
    private final ReentrantLock closing = new ReentrantLock();

    private ManagedRegion(OpenDevice open, Region region, List<PackedRegion> packed) {
        this.region = region;
        this.packed = packed;
        device = open.context();
        table = open.mappings();
        packedTable = open.packed();
    }

    /** Maps all of the data or none. The caller is inside the runtime's gate. */
    static ManagedRegion enter(OpenDevice open, List<Mapping> mappings) {
        Function<List<MappedData>, Region> enter = data -> Region.enter(open.mappings(), open.memory(), data);
        List<MappedData> flat = mappings.stream()
                .filter(mapping -> !PackedRegion.takes(mapping))
                .map(MappedData::of)
                .toList();
        List<PackedRegion> packed = new ArrayList<>();
        try {
            mappings.stream()
                    .filter(PackedRegion::takes)
                    .forEach(mapping -> packed.add(PackedRegion.enter(open.packed(), mapping, enter)));
            mappings.forEach(mapping -> open.packed().checkNotRow(mapping.hostData()));
            return new ManagedRegion(open, enter.apply(flat), packed);
        } catch (RuntimeException | Error e) {
            packed.forEach(PackedRegion::undo);
            throw e;
        }
    }

    @Override
    public void updateDevice(Object hostData) {
        update(hostData, true);
    }

    @Override
    public void updateHost(Object hostData) {
        update(hostData, false);
    }

    private void update(Object hostData, boolean toDevice) {
        Mapping mapping = mappingOf(hostData);
        if (PackedRegion.takes(mapping)) {
            device.gate().run(() -> PackedRegion.update(packedTable, region, mapping, toDevice));
            return;
        }
        packedTable.checkNotRow(mapping.hostData());
        MappedData data = MappedData.of(mapping);
        MemorySegment bytes = data.range().segment();
        if (!toDevice) {
            HostRange.checkWritable(bytes);
        }
        device.gate().run(() -> region.ifMapped(data, toDevice ? span -> span.write(bytes) : span -> span.read(bytes)));
    }

    @Override
    public DeviceBuffer buffer(Object hostData) {
        MappedData data = MappedData.of(mappingOf(hostData));
        Span span = device.gate()
                .call(() -> region.withMapped(data, held -> held))
                .orElseThrow(() ->
                        new IllegalArgumentException(table.withTable(data.range() + " is not mapped on " + device)));
        return ManagedBuffer.view(span, Buffer.Content.of(data.range().scalar(), false), region::isOpen);
    }

    @Override
    public void close() {
        StackRoom.checkForClose();
        closing.lock();
        try {
            if (!device.gate().runIfOpen(this::exit)) {
                closeAfterRuntime();
            }
        } finally {
            closing.unlock();
        }
    }

    private void exit() {
        Cleanup.runAll(
                Stream.<Runnable>concat(Stream.of(region::exit), packed.stream().map(each -> each::exit))
                        .toList());
    }

    private void closeAfterRuntime() {
        List<Region.Loss> losses = Stream.concat(
                        Stream.of(region), packed.stream().map(PackedRegion::columns))
                .flatMap(each -> each.abandon().stream())
                .toList();
        for (Region.Loss loss : losses) {
            device.gate().refuseIfExiting("the region's data was not copied back");
            if (loss.mayDiffer()) {
                throw new IllegalStateException(
                        loss.range() + " was not copied back: the JOffload runtime was closed before its region");
            }
        }
    }

    private static Mapping mappingOf(Object hostData) {
        return hostData instanceof Mapping mapping ? mapping : Mapping.alloc(hostData);
    }
}
