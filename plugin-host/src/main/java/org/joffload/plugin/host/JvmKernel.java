package org.joffload.plugin.host;

import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import org.joffload.Extent;
import org.joffload.KernelFaultException;
import org.joffload.spi.KernelLimits;
import org.joffload.spi.LaunchRequest;
import org.joffload.spi.PluginKernel;
import org.jspecify.annotations.Nullable;

/** The method that runs one block of a kernel on the JVM. */
record JvmKernel(MethodHandle block, Pace pace) implements PluginKernel {
    JvmKernel(MethodHandle block) {
        this(block, new Pace());
    }

    @Override
    public KernelLimits limits() {
        return new KernelLimits(HostPlugin.MAX_BLOCK_THREADS, 256, Optional.empty(), 0, true);
    }

    Blocks blocksOf(LaunchRequest launch, int threads) {
        return new Blocks(block, launch, threads);
    }

    /** The blocks of one launch, which threads claim. Each is launched as one item. */
    static final class Blocks {
        private final MethodHandle block;
        private final MemorySegment values;
        private final Extent grid;
        private final long perClaim;
        private final AtomicLong next = new AtomicLong();
        private volatile @Nullable Throwable failure;

        private Blocks(MethodHandle block, LaunchRequest launch, int threads) {
            this.block = block;
            values = launch.values();
            grid = launch.shape().items();
            perClaim = Math.max(1, grid.volume() / ((long) threads * LaunchRecord.CLAIMS_PER_THREAD));
        }

        long count() {
            return grid.volume();
        }

        /** Returns when no block is left to start. */
        void run() {
            long count = count();
            try {
                for (long first = next.getAndAdd(perClaim); first < count; first = next.getAndAdd(perClaim)) {
                    for (long index = first; index < Math.min(first + perClaim, count); index++) {
                        long row = index / grid.x();
                        block.invokeExact(
                                values, (int) (index % grid.x()), (int) (row % grid.y()), (int) (row / grid.y()));
                    }
                }
            } catch (Throwable e) {
                failure = e;
                next.set(count);
            }
        }

        /** A kernel reports its own faults. This is for the JVM's, such as a full heap. */
        void throwFailure() {
            Throwable cause = failure;
            if (cause != null) {
                throw new KernelFaultException("a kernel failed on host:0: " + cause, cause);
            }
        }
    }
}
