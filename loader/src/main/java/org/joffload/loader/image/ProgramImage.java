package org.joffload.loader.image;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.joffload.spi.Image;

/**
 * A program's binary, and the ways to compile more for it later.
 *
 * @param source present for CUDA source
 * @param variants present if a front end writes them
 * @param otherUnits if its file was linked from several sources, a binary for each of the others
 */
public record ProgramImage(
        Image image, Optional<LateKernels> source, Optional<LateVariants> variants, List<Image> otherUnits) {
    ProgramImage(Image image, Optional<LateKernels> source, Optional<LateVariants> variants) {
        this(image, source, variants, List.of());
    }

    ProgramImage(Image image) {
        this(image, Optional.empty(), Optional.empty());
    }

    /** Returns the binary, and then those of the other units. */
    public List<Image> units() {
        return Stream.concat(Stream.of(image), otherUnits.stream()).toList();
    }
}
