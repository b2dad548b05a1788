package org.joffload.plugin.host;

import java.util.Optional;
import org.joffload.spi.KernelLimits;
import org.joffload.spi.PluginKernel;

/** The address of a kernel's entry function; see {@code entry.h}. */
record HostKernel(String name, long entry) implements PluginKernel {
    private static final KernelLimits LIMITS =
            new KernelLimits(HostPlugin.MAX_BLOCK_THREADS, 256, Optional.empty(), 0, true);

    @Override
    public KernelLimits limits() {
        return LIMITS;
    }
}
