package org.joffload.spi;

import java.util.Set;

/**
 * What a target wants a {@link Frontend} to write.
 *
 * @param language {@link ImageFormat#CUDA_SOURCE}, {@link ImageFormat#OPENCL_SOURCE} or {@link ImageFormat#JVM_CLASSES}
 * @param blockPerThread whether one thread should run all the items of a block, as suits a CPU
 * @param lacks what the device cannot do
 * @param maxSharedBytes the most shared memory that its compiler lets a kernel declare
 */
public record Dialect(ImageFormat language, boolean blockPerThread, Set<Feature> lacks, long maxSharedBytes) {
    /** CUDA C++ for an NVIDIA or AMD GPU. */
    public static final Dialect GPU = new Dialect(ImageFormat.CUDA_SOURCE, false, Set.of(), Long.MAX_VALUE);

    /** CUDA C++ for a CPU. */
    public static final Dialect CPU = new Dialect(ImageFormat.CUDA_SOURCE, true, Set.of(), Long.MAX_VALUE);

    /** Classes for this JVM. */
    public static final Dialect JVM = new Dialect(ImageFormat.JVM_CLASSES, true, Set.of(), Long.MAX_VALUE);

    /** OpenCL C for a device that lacks nothing. */
    public static final Dialect OPENCL = new Dialect(ImageFormat.OPENCL_SOURCE, false, Set.of(), Long.MAX_VALUE);

    /** What an OpenCL device may be without. */
    public enum Feature {
        /** The type {@code double}. */
        DOUBLES,
        /** Atomics on 64 bits. */
        WIDE_ATOMICS,
        /** Correctly rounded division and square root of floats. */
        EXACT_FLOAT_DIVISION,
        /** Subnormal floats, infinities and NaN. */
        ALL_FLOATS,
        /** An optimiser whose output the device can always run. */
        OPTIMISER
    }

    /** Copies the set. */
    public Dialect {
        lacks = Set.copyOf(lacks);
    }
}
