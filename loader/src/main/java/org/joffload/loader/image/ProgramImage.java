package org.joffload.loader.image;

import java.util.Optional;
import org.joffload.spi.Image;

/**
 * A program's binary, and the ways to compile more for it later.
 *
 * @param source present for CUDA source
 * @param variants present if a front end writes them
 */
public record ProgramImage(Image image, Optional<LateKernels> source, Optional<LateVariants> variants) {
    ProgramImage(Image image) {
        this(image, Optional.empty(), Optional.empty());
    }
}
