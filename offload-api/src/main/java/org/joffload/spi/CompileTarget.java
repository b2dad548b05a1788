package org.joffload.spi;

import java.util.Optional;

/** What images are ranked and compiled for: a device, or a kind of device that need not be present. */
public interface CompileTarget extends AutoCloseable {
    /** Judges an image. Source fits if {@link #compiler} can take it. */
    Fit fit(ImageInfo image);

    /** Returns the compiler for a source language that {@link #fit} accepted. Must not run it. */
    Compiler<Source> compiler(ImageFormat language);

    /** Returns the compiler that a binary, which {@link #fit} accepted, must pass through before it can be loaded. */
    default Optional<Compiler<Image>> lowering(ImageFormat format) {
        return Optional.empty();
    }

    /** Returns the code that its compiler would get for a source, for people to read; or nothing if it cannot show that. */
    default Optional<String> listing(Source source) {
        return Optional.empty();
    }

    /** Returns what front ends write for this target. Their images fit as an image in that language does. */
    default Dialect dialect() {
        return Dialect.GPU;
    }

    /** Returns the LLVM target triple under which its binaries are filed in a container. */
    default String triple() {
        return "unknown-unknown-unknown";
    }

    /** Releases the target, after everything that was made on it. */
    @Override
    void close();
}
