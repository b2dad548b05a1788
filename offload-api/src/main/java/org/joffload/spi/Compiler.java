package org.joffload.spi;

/**
 * Makes a binary for one target. The dispatcher caches the result.
 *
 * @param <T> what it takes: a {@link Source}, or an {@link Image} of IR
 */
public interface Compiler<T> {
    /**
     * Returns text that changes whenever the same input could give another binary: the compiler's version, the target,
     * and the options and headers that the plugin adds. It must be found without running the compiler.
     */
    String identity();

    /**
     * Compiles. No lock of the runtime is held. An interrupt means that the runtime is closing: stop if you can.
     *
     * @throws org.joffload.CompileException if that fails
     */
    Image compile(T input);

    /**
     * Returns whether it preprocesses source itself, and asks {@link Source#includes} for each header. The source then
     * has its {@code #include} lines as they were written, and no {@link Source#headers}. Otherwise the dispatcher
     * gathers, at each load, all headers that any branch may include.
     */
    default boolean findsHeaders() {
        return false;
    }
}
