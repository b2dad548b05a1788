package org.joffload.plugin.opencl;

import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Supplier;
import org.jocl.cl_mem;
import org.joffload.plugin.common.cpu.RedZone;
import org.joffload.spi.PluginMemory;
import org.jspecify.annotations.Nullable;

/**
 * A buffer object.
 *
 * @param shared the memory of this process that it was made over, if any
 * @param redZone what shows a write past its end, if it has one
 * @param releasing what releases both
 */
record OpenClMemory(
        cl_mem buffer,
        Supplier<Optional<MemorySegment>> shared,
        @Nullable RedZone redZone,
        Runnable releasing) implements PluginMemory {
    OpenClMemory(cl_mem buffer) {
        this(buffer, Optional::empty, null, () -> Setup.release(buffer));
    }

    static long handleOf(PluginMemory memory) {
        return ((OpenClMemory) memory).buffer.getNativePointer();
    }

    @Override
    public OptionalLong address() {
        return OptionalLong.empty();
    }

    @Override
    public Optional<MemorySegment> hostView() {
        return shared.get();
    }

    @Override
    public void useOnly(long bytes) {
        if (redZone != null) {
            redZone.moveTo(bytes);
        }
    }

    @Override
    public void release() {
        releasing.run();
    }

    @Override
    public List<Object> handles(long offset, long bytes) {
        if (offset != 0) {
            throw new IllegalArgumentException("a cl_mem cannot start at byte " + offset
                    + " of a buffer; unwrap the whole, and give the library the offset");
        }
        return Jocl.BINDING.handOut(buffer);
    }
}
