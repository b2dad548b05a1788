package org.joffload.benchmarks;

import java.util.List;
import java.util.Objects;

/**
 * A JMH benchmark. It takes its parameters from system properties, so that its fields can be final.
 *
 * @param properties each as {@code name=value}
 */
public record JmhContender(String name, Platform platform, Class<?> benchmark, String method, List<String> properties)
        implements Contender {
    /** Takes the properties as arguments. */
    public static JmhContender of(
            String name, Platform platform, Class<?> benchmark, String method, String... properties) {
        return new JmhContender(name, platform, benchmark, method, List.of(properties));
    }

    /** Returns a parameter, in the benchmark's JVM. */
    public static String property(String name) {
        return Objects.requireNonNull(System.getProperty(name), name);
    }

    @Override
    public Measurement measure(Setup setup) {
        List<String> command = Setup.java("-Djmh.ignoreLock=true", "--sun-misc-unsafe-memory-access=allow");
        properties.forEach(property -> command.add("-D" + property));
        command.addAll(List.of(
                JmhFork.class.getName(), benchmark.getName() + "." + method, String.valueOf(setup.sampleMillis())));
        return setup.measure(command, platform.environment(setup));
    }
}
