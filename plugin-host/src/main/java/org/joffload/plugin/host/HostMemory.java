package org.joffload.plugin.host;

import java.lang.foreign.MemorySegment;
import java.util.Optional;
import java.util.OptionalLong;
import org.joffload.OutOfDeviceMemoryException;
import org.joffload.spi.PluginMemory;

/** Native memory. */
record HostMemory(MemorySegment segment) implements PluginMemory {
    // What CUDA promises, so kernels may rely on it.
    private static final long ALIGNMENT = 256;

    static HostMemory allocate(long bytes) {
        return new HostMemory(NativeCalls.allocate(bytes, ALIGNMENT)
                .orElseThrow(() -> new OutOfDeviceMemoryException("the system has no room for " + bytes + " bytes")));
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
    public void release() {
        NativeCalls.free(segment);
    }
}
