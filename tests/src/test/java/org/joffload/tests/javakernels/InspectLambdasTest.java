package org.joffload.tests.javakernels;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Map;
import org.joffload.tests.support.Child;
import org.joffload.tests.support.Cli;
import org.joffload.tests.support.Javac;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code joffload inspect} on a class with lambdas. */
final class InspectLambdasTest {
    private static final String SOURCE = """
            import org.joffload.*;
            class App {
                interface Strategy { float of(float x); }
                static void clear(WorkItem item, float[] y) { y[item.globalX()] = 0; }
                void run(float[] y, Strategy strategy, Object[] erased) {
                    Offload.forEach(y.length, i -> y[i] *= 2);
                    Offload.run(Grid.of(y.length), item -> clear(item, y));
                    Offload.forEach(y.length, i -> y[i] = strategy.of(y[i]));
                    Offload.forEach(y.length, i -> y[i] = ((Strategy) erased[i]).of(y[i]));
                    Runnable noKernel = () -> System.out.println();
                    // MORE
                }
            }
            """;

    @TempDir
    Path folder;

    @Test
    void whatOnlyACallCanDecideDoesNotFailAStrictRun() throws Exception {
        Javac.compile(folder, "App", SOURCE, "-g");

        assertThat(inspect("--strict").succeeded().out().lines().map(String::strip))
                .endsWith(
                        "kernel clear(float[] y)",
                        "kernel lambda at App.java:6",
                        "kernel lambda at App.java:7",
                        "kernel lambda at App.java:8: it is checked when it is called, because that decides the class of its Strategy",
                        "kernel lambda at App.java:9: it is checked when it is called, because that decides the class of its Object[]");
    }

    @Test
    void aRefusedLambdaFailsOnlyAStrictRun() throws Exception {
        String refused = "Offload.forEach(1, i -> y[i] = new java.util.ArrayList<Float>().size());";
        Javac.compile(folder, "App", SOURCE.replace("// MORE", refused), "-g");

        Child strict = inspect("--strict");

        assertThat(strict.exitCode()).isOne();
        assertThat(strict.out()).contains("kernel lambda at App.java:11 cannot be translated: a collection");
        assertThat(inspect("--json").succeeded().out()).contains("\"refusal\" : \"a collection", "\"undecided\" : ");
    }

    private Child inspect(String option) throws Exception {
        return Cli.run(folder, Map.of(), "inspect", "App.class", option);
    }
}
