package org.joffload.spi;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * Source that is ready for a compiler: decoded, with its macros defined and its headers found. Each text starts with a
 * {@code #line} directive, so diagnostics name the user's files.
 *
 * @param name what the user calls the main file
 * @param language its language
 * @param text the main file
 * @param headers the texts that it includes, by relative names that are safe to use as files
 * @param includePaths more folders to search, for includes that are named by macros; mostly empty
 * @param options the user's compiler options
 */
public record Source(
        String name,
        ImageFormat language,
        String text,
        Map<String, String> headers,
        List<Path> includePaths,
        List<String> options) {

    /** Copies the collections. */
    public Source {
        headers = Map.copyOf(headers);
        includePaths = List.copyOf(includePaths);
        options = List.copyOf(options);
    }
}
