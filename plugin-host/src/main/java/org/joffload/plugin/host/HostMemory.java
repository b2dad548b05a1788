package org.joffload.plugin.host;

import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.joffload.plugin.common.cpu.PaddedHeap;
import org.joffload.plugin.common.cpu.RedZone;
import org.joffload.spi.PluginMemory;
import org.jspecify.annotations.Nullable;

/**
 * Native memory: ours, a global's, or the application's.
 *
 * @param allocation what it lies in, if it is ours
 * @param onRelease what takes it off the device's books
 */
record HostMemory(MemorySegment segment, Optional<PaddedHeap.Allocation> allocation, Runnable onRelease)
        implements PluginMemory {
    HostMemory(PaddedHeap.Allocation allocation, HugeMemory huge) {
        this(
                allocation.data(),
                Optional.of(allocation),
                huge.add(allocation.data().byteSize()));
    }

    static MemorySegment slice(PluginMemory memory, long offset, long bytes) {
        return ((HostMemory) memory).segment.asSlice(offset, bytes);
    }

    /** Returns whether its arena is not ours to keep open: the application's, or a library's. */
    boolean isWrapped() {
        return allocation.isEmpty();
    }

    /** Returns null if what follows the memory is not ours. */
    @Nullable
    RedZone redZone() {
        return allocation.isPresent() ? allocation.get().redZone() : null;
    }

    @Override
    public void useOnly(long bytes) {
        allocation.orElseThrow().redZone().moveTo(bytes);
    }

    @Override
    public OptionalLong address() {
        return OptionalLong.of(segment.address());
    }

    @Override
    public Optional<MemorySegment> hostView() {
        return Optional.of(segment);
    }

    @Override
    public List<Object> handles(long offset, long bytes) {
        return List.of(segment.asSlice(offset, bytes));
    }

    @Override
    public void release() {
        onRelease.run();
        allocation.ifPresent(ours -> ours.free().run());
    }
}
