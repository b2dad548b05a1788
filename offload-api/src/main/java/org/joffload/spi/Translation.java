package org.joffload.spi;

import java.lang.foreign.MemorySegment;
import java.util.List;

/** What a {@link Frontend} has written. Each of its kernels has a {@link KernelInfo#translated} part. */
public sealed interface Translation {
    /** Returns the kernels. */
    List<KernelInfo> kernels();

    /**
     * Source for the target's compiler.
     *
     * @param source has a kernel named after each symbol
     * @param kernels the kernels
     */
    record ToSource(Source source, List<KernelInfo> kernels) implements Translation {}

    /**
     * Code that the device loads as it is.
     *
     * @param bytes a binary in the dialect's format
     * @param kernels the kernels
     */
    record ToBinary(MemorySegment bytes, List<KernelInfo> kernels) implements Translation {}
}
