package org.joffload.spi;

import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Optional;

/** What a {@link Frontend} has written. Each of its kernels has a {@link KernelInfo#translated} part. */
public sealed interface Translation {
    /** Returns the kernels. */
    List<KernelInfo> kernels();

    /**
     * Source for the target's compiler.
     *
     * @param source has a kernel named after each symbol
     * @param kernels the kernels
     * @param inputs the front end's own record of all that it has read, for {@link Frontend#isCurrent}. With none, the
     *     image is translated at each load
     * @param specialiser writes variants, if the dialect {@link Dialect.Extension#VARIANTS takes them}
     */
    record ToSource(Source source, List<KernelInfo> kernels, Optional<String> inputs, Optional<Specialiser> specialiser)
            implements Translation {}

    /**
     * Code that the device loads as it is.
     *
     * @param bytes a binary in the dialect's format
     * @param kernels the kernels
     * @param inputs as for {@link ToSource}
     */
    record ToBinary(MemorySegment bytes, List<KernelInfo> kernels, Optional<String> inputs) implements Translation {}
}
