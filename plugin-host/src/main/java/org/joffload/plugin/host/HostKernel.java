package org.joffload.plugin.host;

import java.util.Optional;
import org.joffload.spi.KernelLimits;
import org.joffload.spi.PluginKernel;

/** The address of a kernel's entry function; see {@code entry.h}. */
record HostKernel(String name, long entry, int maxBlockThreads) implements PluginKernel {
    @Override
    public KernelLimits limits() {
        return new KernelLimits(maxBlockThreads, 256, Optional.empty(), 0, true);
    }
}
