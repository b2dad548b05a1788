package org.joffload.loader.device;

import java.lang.foreign.MemorySegment;
import org.joffload.spi.LaunchRequest;
import org.joffload.spi.LaunchShape;
import org.joffload.spi.PluginKernel;
import org.joffload.spi.PluginMemory;
import org.joffload.spi.TranslatedKernel;
import org.jspecify.annotations.Nullable;

/**
 * A launch with its {@link HiddenParameters}, for one queue.
 *
 * @param given the launch with the user's arguments alone
 * @param faultParameter the index of the pointer to the fault record
 */
record TranslatedLaunch(
        LaunchRequest given, LaunchShape shape, MemorySegment values, int faultParameter, PluginMemory faultRecord)
        implements LaunchRequest {
    /** Where a back end has no addresses, a pointer names a whole allocation and the kernel adds the offset. */
    static long offsetInPointer(LaunchRequest given, int parameter) {
        PluginMemory memory = given.memory(parameter);
        return memory != null && memory.address().isEmpty() ? 0 : given.offset(parameter);
    }

    @Override
    public PluginKernel kernel() {
        return given.kernel();
    }

    @Override
    public @Nullable PluginMemory memory(int parameter) {
        return parameter == faultParameter ? faultRecord : given.memory(parameter);
    }

    @Override
    public long offset(int parameter) {
        return parameter == faultParameter ? 0 : offsetInPointer(given, parameter);
    }

    @Override
    public long byteSize(int parameter) {
        return parameter == faultParameter
                ? TranslatedKernel.FAULT_RECORD_BYTES
                : given.byteSize(parameter) + given.offset(parameter) - offset(parameter);
    }
}
