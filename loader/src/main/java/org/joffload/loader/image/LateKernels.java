package org.joffload.loader.image;

import java.util.function.Function;
import java.util.stream.Stream;
import org.joffload.spi.Image;

/** Compiles more kernels from the source of a program that is loaded, such as instances of its templates. */
public interface LateKernels {
    /** Returns the texts of the source and of its headers. */
    Stream<String> texts();

    /** Hands the loader an image with that one kernel; see {@link org.joffload.spi.Source#kernel}. */
    <T> T load(String name, Function<Image, T> loader);
}
