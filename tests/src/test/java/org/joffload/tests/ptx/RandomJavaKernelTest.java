package org.joffload.tests.ptx;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.joffload.OffloadRuntime;
import org.joffload.tests.gpu.GpuTest;
import org.joffload.tests.javakernels.RandomBatch;
import org.joffload.tests.javakernels.RandomObjectBatch;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The JVM is the oracle for the PTX of seeded random kernels. {@code scripts/soak-java} runs many more. */
final class RandomJavaKernelTest extends GpuTest {
    static IntStream firstSeeds() {
        return RandomBatch.firstSeeds(25);
    }

    static IntStream firstSeedsWithObjects() {
        return RandomBatch.firstSeeds(RandomObjectBatch.SAMPLE);
    }

    @ParameterizedTest
    @MethodSource("firstSeeds")
    void theirPtxAgreesWithAPlainLoop(int firstSeed, @TempDir Path folder) throws Exception {
        assertAgree(firstSeed, RandomBatch.compile(folder, firstSeed)::mistakesOn);
    }

    @ParameterizedTest
    @MethodSource("firstSeedsWithObjects")
    void kernelsWithObjectsAgreeAsPtx(int firstSeed, @TempDir Path folder) throws Exception {
        int count = RandomBatch.size(RandomObjectBatch.SAMPLE);

        assertAgree(firstSeed, new RandomObjectBatch(folder, firstSeed, count)::mistakesOn);
    }

    private void assertAgree(int firstSeed, Function<OffloadRuntime, List<String>> mistakesOn) {
        // With no pool, the driver sees any access past the end of an array.
        try (OffloadRuntime exact = open(Map.of("OFFLOAD_POOL_SIZE", "0", "OFFLOAD_CACHE_SIZE", "0"))) {
            List<String> mistakes = mistakesOn.apply(exact);

            RandomBatch.report(firstSeed, mistakes);
            assertThat(simulator.takeViolations()).isEmpty();
            assertThat(mistakes).isEmpty();
        }
    }
}
