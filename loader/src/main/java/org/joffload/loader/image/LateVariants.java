package org.joffload.loader.image;

import java.util.function.Function;
import org.joffload.spi.Image;
import org.joffload.spi.Variant;

/** Compiles variants of the translated kernels of a program that is loaded. */
public interface LateVariants {
    /** Hands the loader an image whose only kernel is that variant of the program's kernel with that index. */
    <T> T load(int kernel, Variant variant, Function<Image, T> loader);
}
