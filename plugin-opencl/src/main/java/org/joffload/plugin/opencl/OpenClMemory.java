package org.joffload.plugin.opencl;

import java.lang.foreign.MemorySegment;
import java.util.Optional;
import java.util.OptionalLong;
import org.jocl.cl_mem;
import org.joffload.spi.PluginMemory;

/** A buffer object. */
record OpenClMemory(cl_mem buffer) implements PluginMemory {
    static long handleOf(PluginMemory memory) {
        return ((OpenClMemory) memory).buffer.getNativePointer();
    }

    @Override
    public OptionalLong address() {
        return OptionalLong.empty();
    }

    @Override
    public Optional<MemorySegment> hostView() {
        return Optional.empty();
    }

    @Override
    public void release() {
        Setup.release(buffer);
    }
}
