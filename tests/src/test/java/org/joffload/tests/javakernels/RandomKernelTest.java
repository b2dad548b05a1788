package org.joffload.tests.javakernels;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.joffload.Grid;
import org.joffload.Kernel;
import org.joffload.KernelFaultException;
import org.joffload.KernelImage;
import org.joffload.Offload;
import org.joffload.OffloadException;
import org.joffload.OffloadRuntime;
import org.joffload.Program;
import org.joffload.conformance.PlainRun;
import org.joffload.tests.support.Javac;
import org.joffload.tests.support.Offline;
import org.joffload.tests.support.Target;
import org.joffload.tests.support.Tools;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The JVM is the oracle for seeded random kernels. {@code scripts/soak-java} runs many more. */
final class RandomKernelTest {
    private static final int FIRST_SEED = Integer.getInteger("random.first", 0);
    private static final int KERNELS = Integer.getInteger("random.kernels", 200);
    private static final int PER_CLASS = 25;
    private static final Map<Target, OffloadRuntime> RUNTIMES = new EnumMap<>(Target.class);

    @TempDir
    Path folder;

    static IntStream firstSeeds() {
        return IntStream.iterate(FIRST_SEED, seed -> seed < FIRST_SEED + KERNELS, seed -> seed + PER_CLASS);
    }

    @AfterAll
    static void closeRuntimes() {
        RUNTIMES.values().forEach(OffloadRuntime::close);
    }

    @ParameterizedTest
    @MethodSource("firstSeeds")
    void theHostTheJvmPathAndPoclAgreeWithAPlainLoop(int firstSeed) throws Exception {
        Class<?> kernels = Javac.load(folder, RandomKernels.CLASS, RandomKernels.source(firstSeed, PER_CLASS), "-g");
        // Classes take turns between the two C++ compilers.
        Target compiled = firstSeed / PER_CLASS % 2 == 0 ? Target.GCC : Target.CLANG;
        List<Target> targets = List.of(Target.POCL, Target.JVM, compiled);
        targets.forEach(target -> RUNTIMES.computeIfAbsent(target, RandomKernelTest::open));

        List<String> mistakes = targets.parallelStream()
                .flatMap(target -> mistakesOn(RUNTIMES.get(target), kernels, firstSeed).stream()
                        .map(mistake -> target + ", " + mistake))
                .toList();

        if (System.getProperty("random.kernels") != null) {
            // A soak is long, and may be stopped before its report.
            System.out.println(
                    PER_CLASS + " kernels from seed " + firstSeed + ": " + (mistakes.isEmpty() ? "agree" : mistakes));
        }
        assertThat(mistakes).isEmpty();
    }

    @Test
    void aSampleCompilesWithTheRealNvrtcAndHiprtc() throws Exception {
        int count = 24;
        Class<?> kernels = Javac.load(folder, RandomKernels.CLASS, RandomKernels.source(FIRST_SEED, count));

        byte[] binary = Offline.compile(Tools.realCompilers(), KernelImage.java(kernels), "sm_90", "gfx90a");

        assertThat(Offline.inspect(KernelImage.bytes(binary)))
                .hasSize(2)
                .allSatisfy(image -> assertThat(image.kernels())
                        .hasSize(count)
                        .allSatisfy(kernel -> assertThat(
                                        kernel.translated().orElseThrow().refusal())
                                .isEmpty()));
    }

    private static OffloadRuntime open(Target target) {
        Map<String, String> settings = target.settings();
        settings.put("OFFLOAD_CACHE_SIZE", "0");
        return Offload.open(settings);
    }

    private static List<String> mistakesOn(OffloadRuntime runtime, Class<?> kernels, int firstSeed) {
        List<String> mistakes = new ArrayList<>();
        try (Program program = runtime.load(KernelImage.java(kernels))) {
            for (int seed = firstSeed; seed < firstSeed + PER_CLASS; seed++) {
                try {
                    compare(program.kernel("k" + seed), kernels, seed);
                } catch (AssertionError | OffloadException e) {
                    mistakes.add("k" + seed + ": " + e.getMessage());
                }
            }
        }
        return mistakes;
    }

    private static void compare(Kernel kernel, Class<?> kernels, int seed) {
        Grid grid = RandomKernels.grid(seed);
        Object[] expected = RandomKernels.arguments(seed);
        Object[] actual = RandomKernels.arguments(seed);
        Map<String, Throwable> thrown = PlainRun.of(kernels, "k" + seed, grid, expected);
        if (thrown.isEmpty()) {
            kernel.run(grid, actual);
            PlainRun.assertSame(actual, expected);
        } else {
            assertThatExceptionOfType(KernelFaultException.class)
                    .isThrownBy(() -> kernel.run(grid, actual))
                    .satisfies(fault -> PlainRun.assertIsAmong(fault, thrown));
        }
    }
}
