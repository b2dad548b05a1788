package org.joffload.plugin.host;

import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.joffload.OutOfDeviceMemoryException;
import org.joffload.spi.PluginMemory;

/** Native memory: ours, a global's, or the application's. */
record HostMemory(MemorySegment segment, boolean isOurs) implements PluginMemory {
    // What CUDA promises, so kernels may rely on it.
    private static final long ALIGNMENT = 256;

    static HostMemory allocate(long bytes) {
        return new HostMemory(
                NativeCalls.allocate(bytes, ALIGNMENT)
                        .orElseThrow(
                                () -> new OutOfDeviceMemoryException("the system has no room for " + bytes + " bytes")),
                true);
    }

    static HostMemory wrap(Object handle, long bytes) {
        if (!(handle instanceof MemorySegment segment) || !segment.isNative() || segment.isReadOnly()) {
            throw new IllegalArgumentException(
                    "the host wraps a native MemorySegment that can be written; got " + handle);
        }
        if (!segment.scope().isAlive()
                || !segment.isAccessibleBy(Thread.ofPlatform().unstarted(() -> {}))) {
            throw new IllegalArgumentException(
                    "queues run on threads of their own, so a wrapped segment needs an open arena that is not confined");
        }
        if (segment.byteSize() < bytes) {
            throw new IllegalArgumentException(
                    "cannot wrap " + bytes + " bytes: the segment has " + segment.byteSize());
        }
        return new HostMemory(segment.asSlice(0, bytes), false);
    }

    static MemorySegment slice(PluginMemory memory, long offset, long bytes) {
        return ((HostMemory) memory).segment.asSlice(offset, bytes);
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
        if (isOurs) {
            NativeCalls.free(segment);
        }
    }
}
