package org.joffload.plugin.host;

import java.io.File;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The outcome of looking for the C++ compiler. */
sealed interface CompilerSearch {
    record Found(Path program) implements CompilerSearch {}

    /** There is none, so source does not fit the host and may go to another device. */
    record Absent(String reason) implements CompilerSearch {}

    /** The setting names a program that is not there. That is an error, and must not move work elsewhere. */
    record Mistaken(String reason) implements CompilerSearch {}

    static CompilerSearch run(Optional<String> setting, String searchPath) {
        if (setting.isEmpty()) {
            return usualNames()
                    .flatMap(name -> find(name, searchPath).stream())
                    .findFirst()
                    .orElse(new Absent("no g++ or clang++ is on the PATH; install one, or set OFFLOAD_CXX"));
        }
        if (setting.get().equals("none")) {
            return new Absent("it needs a C++ compiler, and OFFLOAD_CXX is none");
        }
        return find(setting.get(), searchPath)
                .orElse(new Mistaken("OFFLOAD_CXX=" + setting.get() + " is not a program that can be run; name g++ or"
                        + " clang++, with no options, or none"));
    }

    // Distributions install clang++-19 and the like without the plain name.
    private static Stream<String> usualNames() {
        Stream<String> versioned = IntStream.iterate(30, version -> version >= 11, version -> version - 1)
                .boxed()
                .flatMap(version -> Stream.of("g++-" + version, "clang++-" + version));
        return Stream.concat(Stream.of("g++", "clang++", "c++"), versioned);
    }

    private static Optional<CompilerSearch> find(String name, String searchPath) {
        Stream<File> candidates = name.contains(File.separator)
                ? Stream.of(new File(name))
                : Stream.of(searchPath.split(File.pathSeparator, -1))
                        .filter(folder -> !folder.isEmpty())
                        .map(folder -> new File(folder, name));
        return candidates
                .filter(file -> file.isFile() && file.canExecute())
                .findFirst()
                .map(file -> new Found(file.toPath().toAbsolutePath()));
    }
}
