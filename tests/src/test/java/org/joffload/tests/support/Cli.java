package org.joffload.tests.support;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.joffload.cli.Main;

/** Runs the command line in a child JVM. */
public final class Cli {
    private Cli() {}

    public static Child run(Path folder, Map<String, String> environment, Object... arguments)
            throws IOException, InterruptedException {
        String[] words = Stream.concat(
                        Stream.of(Main.class.getName()), Stream.of(arguments).map(Object::toString))
                .toArray(String[]::new);
        return Child.run(Child.java(folder, environment, words));
    }
}
