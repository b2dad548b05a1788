package org.joffload.benchmarks.calls;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.OptionalDouble;
import java.util.stream.IntStream;
import org.joffload.benchmarks.Contender;
import org.joffload.benchmarks.Measurement;
import org.joffload.benchmarks.Platform;
import org.joffload.benchmarks.Setup;
import org.joffload.benchmarks.Spread;

/** The time from starting a JVM until its program has a checked result. A first start, not counted, warms the caches. */
record StartUp(String name, Platform platform, Class<?> program, String argument) implements Contender {
    static final String RESULT = "the result is right";

    @Override
    public Measurement measure(Setup setup) {
        ProcessBuilder process = setup.process(Setup.java(program.getName(), argument), platform.environment(setup));
        var _ = nanosToResult(process);
        double[] samples = IntStream.range(0, Setup.SAMPLES)
                .mapToDouble(_ -> nanosToResult(process))
                .toArray();
        return new Measurement(Spread.of(samples).median(), OptionalDouble.empty());
    }

    private static double nanosToResult(ProcessBuilder builder) {
        try {
            long start = System.nanoTime();
            Process process = builder.start();
            StringBuilder output = new StringBuilder();
            try (BufferedReader lines = process.inputReader(UTF_8)) {
                for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                    if (line.equals(RESULT)) {
                        return (double) (System.nanoTime() - start);
                    }
                    output.append(line).append('\n');
                }
            } finally {
                process.onExit().join();
            }
            throw new IllegalStateException("there was no result:\n" + output);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
