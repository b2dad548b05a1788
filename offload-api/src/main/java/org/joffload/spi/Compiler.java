package org.joffload.spi;

/** Turns source into a binary for one target. The dispatcher caches the result. */
public interface Compiler {
    /**
     * Returns text that changes whenever the same source could give another binary: the compiler's version, the target,
     * and the options and headers that the plugin adds. It must be found without running the compiler.
     */
    String identity();

    /**
     * Compiles. No lock of the runtime is held.
     *
     * @throws org.joffload.CompileException if that fails
     */
    Image compile(Source source);
}
