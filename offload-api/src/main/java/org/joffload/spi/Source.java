package org.joffload.spi;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Source that is ready for a compiler: decoded, with its macros defined and its headers found. Each text starts with a
 * {@code #line} directive, so diagnostics name the user's files.
 *
 * @param name what the user calls the main file
 * @param language its language
 * @param text the main file
 * @param headers the texts that it includes, by relative names that are safe to use as files
 * @param includePaths more folders for the compiler to search, such as for includes that are named by macros; mostly
 *     empty
 * @param options the user's compiler options, a word to a string. Those for macros and headers are in the text instead
 * @param kernel in CUDA C++, a kernel that is wanted by itself, for a program that is loaded: a name with template
 *     arguments or parameters. The image then has that one kernel. Each of its globals is a pointer, which the dispatcher
 *     sets to the program's variable of that name
 * @param linked in CUDA C++, the other sources that make one program with this one
 * @param includes finds the headers that the text includes, for a compiler that {@linkplain Compiler#findsHeaders asks for
 *     them}
 */
public record Source(
        String name,
        ImageFormat language,
        String text,
        Map<String, String> headers,
        List<Path> includePaths,
        List<String> options,
        Optional<String> kernel,
        List<Source> linked,
        Includes includes) {

    /** Copies the collections. */
    public Source {
        headers = Map.copyOf(headers);
        includePaths = List.copyOf(includePaths);
        options = List.copyOf(options);
        linked = List.copyOf(linked);
    }

    /** Describes a source that is linked with no other, and has its headers with it. */
    public Source(
            String name,
            ImageFormat language,
            String text,
            Map<String, String> headers,
            List<Path> includePaths,
            List<String> options,
            Optional<String> kernel) {
        this(name, language, text, headers, includePaths, options, kernel, List.of(), new NamedHeaders(headers));
    }

    /** Describes a whole source. */
    public Source(
            String name,
            ImageFormat language,
            String text,
            Map<String, String> headers,
            List<Path> includePaths,
            List<String> options) {
        this(name, language, text, headers, includePaths, options, Optional.empty());
    }

    /** Returns this source with one kernel wanted. */
    public Source forKernel(String wanted) {
        return new Source(name, language, text, headers, includePaths, options, Optional.of(wanted), linked, includes);
    }

    /** Returns this source with others linked to it. */
    public Source withLinked(List<Source> others) {
        return new Source(name, language, text, headers, includePaths, options, kernel, others, includes);
    }

    /** Returns this source with another way to its headers. */
    public Source withIncludes(Includes search) {
        return new Source(name, language, text, headers, includePaths, options, kernel, linked, search);
    }

    /** Returns this source by itself, and then those that are linked with it. */
    public List<Source> units() {
        return Stream.concat(Stream.of(withLinked(List.of())), linked.stream()).toList();
    }
}
