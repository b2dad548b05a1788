package org.joffload.spi;

import java.nio.file.Path;
import java.util.Optional;

/**
 * Finds headers as one file of a {@link Source} sees them. The dispatcher implements it, so that there is one order of
 * search and one way to decode text, and it keeps a binary only while each search would end as it did.
 *
 * <p>It serves one compile, on one thread.
 */
public interface Includes {
    /**
     * A header that was found.
     *
     * @param identity equal for two finds of one file
     * @param name what diagnostics call it
     * @param text its decoded text, with {@code \n} at the ends of lines
     * @param isOfSystem whether it comes from a folder of installed software, such as one in {@code CPATH}
     * @param includes finds the headers that it includes
     */
    record Header(String identity, String name, String text, boolean isOfSystem, Includes includes) {}

    /**
     * Searches as {@code #include} does. The compiler's own headers are not found.
     *
     * @throws org.joffload.ImageException if the header cannot be read
     */
    Optional<Header> find(String name, boolean isQuoted);

    /** Searches as {@code #include_next} does: after the folder where this file was found. */
    default Optional<Header> findNext(String name) {
        return Optional.empty();
    }

    /**
     * Tells that the compiler itself has read a file, or would have if it existed. The binary is built again when that
     * file changes, appears or goes.
     */
    default void dependOn(Path file) {}
}
