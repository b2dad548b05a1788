package org.joffload.tests.support;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import javax.tools.ToolProvider;

/** Compiles Java source for a test, against the tests' class path. */
public final class Javac {
    private Javac() {}

    /** Writes the source of a class in the unnamed package into the folder, and its class files beside it. */
    public static Path compile(Path folder, String className, String source, String... options) throws IOException {
        Path file = Files.writeString(Files.createDirectories(folder).resolve(className + ".java"), source);
        run(Stream.concat(
                        Stream.of(options), Stream.of("-cp", System.getProperty("java.class.path"), "-d", folder, file))
                .toArray());
        return folder;
    }

    public static void run(Object... arguments) {
        ByteArrayOutputStream log = new ByteArrayOutputStream();
        String[] words = Stream.concat(Stream.of("-proc:none", "-nowarn"), Stream.of(arguments))
                .map(Object::toString)
                .toArray(String[]::new);
        assertThat(ToolProvider.getSystemJavaCompiler().run(null, log, log, words))
                .as(() -> log.toString(UTF_8))
                .isZero();
    }

    /** Like {@link #compile}, and loads the class. */
    public static Class<?> load(Path folder, String className, String source, String... options)
            throws IOException, ClassNotFoundException {
        URL[] path = {compile(folder, className, source, options).toUri().toURL()};
        return new URLClassLoader(path, Javac.class.getClassLoader()).loadClass(className);
    }
}
