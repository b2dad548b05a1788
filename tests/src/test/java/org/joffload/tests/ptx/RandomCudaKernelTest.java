package org.joffload.tests.ptx;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.joffload.KernelImage;
import org.joffload.OffloadException;
import org.joffload.OffloadRuntime;
import org.joffload.Program;
import org.joffload.tests.gpu.GpuTest;
import org.joffload.tests.support.CountingCompiler;
import org.joffload.tests.support.Target;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * NVRTC's PTX is the oracle for what the host makes of seeded random kernels. {@code scripts/soak-cuda} runs many more,
 * through the properties {@code random.kernels}, {@code random.first} and {@code random.host}.
 */
final class RandomCudaKernelTest extends GpuTest {
    private static final int PER_SOURCE = RandomCudaKernel.PER_SOURCE;
    private static final boolean IS_SOAK = System.getProperty("random.kernels") != null;
    private static final Pattern REWRITTEN = Pattern.compile("joffload_block_\\d+");

    static Stream<Arguments> sources() {
        if (!IS_SOAK) {
            // Three sources have all of the twists between them.
            return Stream.of(
                    arguments(Target.GCC, 0, 12),
                    arguments(Target.GCC, PER_SOURCE, 12),
                    arguments(Target.CLANG, 2 * PER_SOURCE, 12));
        }
        Target host = Target.valueOf(System.getProperty("random.host", "gcc").toUpperCase(Locale.ROOT));
        int first = Integer.getInteger("random.first", 0);
        int end = first + Integer.getInteger("random.kernels");
        return IntStream.iterate(first, seed -> seed < end, seed -> seed + PER_SOURCE)
                .mapToObj(seed -> arguments(host, seed, Math.min(PER_SOURCE, end - seed)));
    }

    @ParameterizedTest(name = "{2} kernels from seed {1} with {0}")
    @MethodSource("sources")
    void theHostAgreesWithTheirPtx(Target host, int firstSeed, int count, @TempDir Path folder) throws IOException {
        List<RandomCudaKernel> kernels = IntStream.range(firstSeed, firstSeed + count)
                .mapToObj(RandomCudaKernel::of)
                .toList();
        KernelImage image = KernelImage.cuda(RandomCudaKernel.sourceOf(kernels)).options("--fmad=false");
        CountingCompiler compiler = new CountingCompiler(folder, host.compiler());
        List<String> mistakes = new ArrayList<>();

        // With no pool, the driver sees any access past the end of an array.
        try (OffloadRuntime both = open(Map.of(
                "OFFLOAD_CXX", compiler.program().toString(), "OFFLOAD_POOL_SIZE", "0", "OFFLOAD_CACHE_SIZE", "0"))) {
            Program ptx = both.device().load(image);
            Program onHost = both.device("host:0").load(image);
            // Some threads return before a barrier.
            simulator.withLooseBarriers(() -> kernels.forEach(kernel -> firstDifference(kernel, ptx, onHost)
                    .ifPresent(difference -> mistakes.add(report(kernel, difference)))));
        }

        long rewritten = rewrittenKernels(compiler);
        if (IS_SOAK) {
            // A soak is long, and may be stopped before Surefire's report.
            System.out.printf(
                    "%d kernels from seed %d: %d rewritten in %d builds, %d differ%n%s",
                    count, firstSeed, rewritten, compiler.builds(), mistakes.size(), String.join("\n", mistakes));
        }
        assertThat(mistakes).withFailMessage(() -> String.join("\n", mistakes)).isEmpty();
        assertThat(rewritten).as("kernels that the host rewrote").isGreaterThanOrEqualTo(count / 2);
    }

    private Optional<String> firstDifference(RandomCudaKernel kernel, Program ptx, Program onHost) {
        for (RandomLaunch launch : RandomLaunch.ALL) {
            int[] expected = runOracle(kernel, launch, ptx);
            try {
                int[] found = launch.run(onHost.kernel(kernel.name()));
                int at = Arrays.mismatch(expected, found);
                if (at >= 0) {
                    return Optional.of("%s: out[%d] is %#x on the host and %#x as PTX"
                            .formatted(launch, at, found[at], expected[at]));
                }
            } catch (OffloadException e) {
                return Optional.of(launch + ": " + e.getMessage());
            }
        }
        return Optional.empty();
    }

    private int[] runOracle(RandomCudaKernel kernel, RandomLaunch launch, Program ptx) {
        try {
            return launch.run(ptx.kernel(kernel.name()));
        } catch (OffloadException e) {
            throw new AssertionError(report(kernel, "the PTX itself fails: " + simulator.takeViolations()), e);
        }
    }

    private static String report(RandomCudaKernel kernel, String problem) {
        return "seed " + kernel.seed() + ", " + problem + "\n" + kernel.source();
    }

    private static long rewrittenKernels(CountingCompiler compiler) throws IOException {
        return REWRITTEN
                .matcher(Files.readString(compiler.lastSource(), ISO_8859_1))
                .results()
                .map(MatchResult::group)
                .distinct()
                .count();
    }
}
