package org.joffload.tests.javakernels;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.joffload.tests.support.Child;
import org.joffload.tests.support.Target;

/** The compilers and the launcher that the build copies for child processes, and the programs that are given to them. */
final class ThirdParty {
    private static final Path ROOT = Path.of(System.getProperty("joffload.third.party"));

    /** JOffload with the host as its only back end, which is quicker to read and to pack than the tests' class path. */
    static final String RUNTIME = Stream.of(
                    System.getProperty("java.class.path").split(File.pathSeparator, -1))
            .filter(entry -> entry.matches(
                    ".*/(offload-api|formats|loader|plugin-common|cuda-frontend|plugin-host|java-kernels)/target/[^/]*(classes|jar)"
                            + "|.*/(zstd-jni|lz4-java|jackson-core)[^/]*"))
            .collect(joining(File.pathSeparator));

    private ThirdParty() {}

    static Path path(String name) {
        return ROOT.resolve(name);
    }

    static String classPath(Object... entries) {
        return Stream.of(entries).map(Object::toString).collect(joining(File.pathSeparator));
    }

    /** Copies a resource of this package into the folder, and returns its name. */
    static String copyResource(String name, Path folder) throws IOException {
        try (InputStream in = ThirdParty.class.getResourceAsStream(name)) {
            Files.copy(in, folder.resolve(name));
        }
        return name;
    }

    /** Runs a JVM whose kernels take the JVM path. */
    static Child java(Path folder, String... arguments) throws IOException, InterruptedException {
        return Child.run(Child.java(folder, Target.JVM.environment(), arguments))
                .succeeded();
    }

    /** Reads lines of the form {@code name: outcome}. */
    static Map<String, String> outcomesOf(Child program) {
        return program.out()
                .lines()
                .map(line -> line.split(": ", 2))
                .collect(toMap(parts -> parts[0], parts -> parts[1]));
    }

    /** Returns a place as traces show it: the file, and the first of its lines that has the text. */
    static String placeOf(String text, Path source) throws IOException {
        long before = Files.readAllLines(source).stream()
                .takeWhile(line -> !line.contains(text))
                .count();
        return "(" + source.getFileName() + ":" + (before + 1) + ")";
    }
}
