package org.joffload.tests.install;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.joffload.tests.support.Child;

/** Commands as a user types them: with none of this JVM's options, and not on its class path. */
final class Commands {
    private Commands() {}

    static ProcessBuilder in(Path folder, Object... words) {
        ProcessBuilder builder =
                new ProcessBuilder(Stream.of(words).map(Object::toString).toList()).directory(folder.toFile());
        builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
        builder.environment().keySet().removeAll(Set.of("OFFLOAD_DEVICE", "JAVA_OPTS", "JOFFLOAD_PLUGINS"));
        return builder;
    }

    static Child java(Path folder, Map<String, String> environment, List<String> arguments) throws Exception {
        ProcessBuilder builder = in(folder, Child.JAVA, "-XX:TieredStopAtLevel=1");
        builder.command(
                Stream.concat(builder.command().stream(), arguments.stream()).toList());
        builder.environment().putAll(environment);
        return Child.run(builder);
    }
}
