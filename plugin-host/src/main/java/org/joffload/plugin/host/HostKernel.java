package org.joffload.plugin.host;

import java.util.List;
import org.joffload.spi.KernelInfo;
import org.joffload.spi.KernelLimits;
import org.jspecify.annotations.Nullable;

/**
 * A kernel in a loaded library.
 *
 * @param entry the address of its entry function; see {@code entry.h}
 * @param guardsFibres whether its fibres have guards between their stacks, which a stored binary may lack
 * @param checksItself whether it checks its own indexes, and so cannot overrun a buffer, or trap in one of ours
 */
record HostKernel(
        KernelInfo info,
        long entry,
        @Nullable ThreadLocals threadLocals,
        boolean guardsFibres,
        boolean checksItself,
        int maxBlockThreads,
        List<Integer> pointers,
        Pace pace)
        implements CpuKernel {
    @Override
    public KernelLimits limits() {
        return HostPlugin.limitsOfKernel(maxBlockThreads);
    }
}
