package org.joffload.tests.host;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.BiFunction;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import org.joffload.Grid;
import org.joffload.Kernel;
import org.joffload.KernelImage;
import org.joffload.OffloadRuntime;
import org.joffload.Program;
import org.joffload.tests.support.Child;
import org.joffload.tests.support.CountingCompiler;
import org.joffload.tests.support.DeviceTest;
import org.joffload.tests.support.Target;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A kernel that is rewritten into thread loops must give what it gives as it was written, and be vectorised. */
final class ThreadLoopsTest extends DeviceTest {
    private static final Pattern KERNEL_NAME = Pattern.compile("(?m)^(?:KERNEL\\(|__global__ void )(\\w+)");
    private static final List<Grid> GRIDS = List.of(
            Grid.ofBlocks(5).block(64),
            Grid.ofBlocks(3).block(27, 2),
            Grid.ofBlocks(4).block(7, 3),
            Grid.ofBlocks(3).block(4, 2, 3),
            Grid.ofBlocks(2).block(1));

    @TempDir
    Path folder;

    private CountingCompiler compiler;
    private OffloadRuntime counted;

    @BeforeEach
    void countCompiles() throws IOException {
        compiler = new CountingCompiler(folder, target.compiler());
        counted = open(Map.of("OFFLOAD_CXX", compiler.program().toString(), "OFFLOAD_CACHE_SIZE", "0"));
    }

    @AfterEach
    void closeCounted() {
        if (counted != null) {
            counted.close();
        }
    }

    @Test
    void awkwardKernelsAgree() throws IOException {
        try (InputStream in = getClass().getResourceAsStream("barriers.cu")) {
            assertBothWaysAgree(new String(in.readAllBytes(), UTF_8));
        }
    }

    @Test
    void randomKernelsAgree() throws IOException {
        assertBothWaysAgree(randomKernels(RandomKernel::write));
    }

    @Test
    void randomKernelsWithLoopsAgree() throws IOException {
        assertBothWaysAgree(randomKernels(RandomKernel::writeWithLoops));
    }

    /** The property {@code threadloops.seed} chooses other kernels. */
    private static String randomKernels(BiFunction<String, Long, String> writer) {
        long first = Long.getLong("threadloops.seed", 0);
        return RandomKernel.PREAMBLE
                + LongStream.range(first, first + 12)
                        .mapToObj(seed -> writer.apply("seed" + seed, seed))
                        .collect(joining());
    }

    @Test
    void aKernelWhoseRewritingDoesNotCompileRunsAsWrittenAndSlowsNoOther() throws Exception {
        int[] out = new int[2];
        counted.load(KernelImage.cuda("""
                        __global__ void k(int* out) {
                            int a = threadIdx.x, b = 0;
                            (a == 0 ? b : a) += 5, (void) 0;
                            __syncthreads();
                            out[threadIdx.x] = 10 * a + b;
                        }
                        __global__ void other(float* data) {
                            __syncthreads();
                            data[threadIdx.x] *= 3;
                        }""")).kernel("k").run(Grid.of(2).block(2), out);
        assertThat(out).containsExactly(5, 60);
        assertThat(compiler.builds()).isEqualTo(2);
        assertVectorised();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "int i = blockIdx.x * blockDim.x + threadIdx.x; if (i < n) out[i] = 3 * in[i];",
                "for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) out[i] = 3 * in[i];",
                "unsigned i = threadIdx.x + blockDim.x * blockIdx.x; if (i >= n) return; out[i] = scaled(expf(in[i]));",
                """
        int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
        int z = blockIdx.z * blockDim.z + threadIdx.z;
        if (x > 0 && x < n && y < n && z < n) out[(z * n + y) * n + x] = 3 * in[(z * n + y) * n + x - 1];""",
                """
        __shared__ float tile[256];
        int i = blockIdx.x * blockDim.x + threadIdx.x;
        tile[threadIdx.x] = in[i];
        __syncthreads();
        if (threadIdx.x < 255) out[i] = tile[threadIdx.x] * tile[threadIdx.x + 1];"""
            })
    void theThreadsOfABlockAreVectorised(String body) throws Exception {

        counted.load(KernelImage.cuda(
                "__device__ float scaled(float v) { return 3 * v; }\n__global__ void k(int n, const float* in, float* out) {"
                        + body + "}"));

        assertVectorised();
    }

    private void assertVectorised() throws Exception {
        assumeTrue(Target.isOnPath("objdump"), "objdump is not installed");
        String code = Child.run(new ProcessBuilder(
                                "objdump", "-d", compiler.lastLibrary().toString())
                        .directory(folder.toFile()))
                .succeeded()
                .out();
        assertThat(Pattern.compile("mulps|fmul\\s+v\\d+\\.4s").matcher(code).find())
                .as("the library multiplies vectors of floats")
                .isTrue();
    }

    private void assertBothWaysAgree(String source) throws IOException {
        Program asWritten = device.load(KernelImage.cuda(source).define("AS_WRITTEN", 1));
        Program rewritten = counted.load(KernelImage.cuda(source));
        assertThat(compiler.builds())
                .as("builds, of which a second would be without thread loops")
                .isEqualTo(1);
        List<String> kernels =
                KERNEL_NAME.matcher(source).results().map(name -> name.group(1)).toList();
        assertThat(kernels).hasSizeGreaterThan(10);
        for (String name : kernels) {
            for (Grid grid : GRIDS) {
                assertThat(run(rewritten.kernel(name), grid))
                        .as(name + " on " + grid)
                        .isEqualTo(run(asWritten.kernel(name), grid));
            }
        }
    }

    private static int[] run(Kernel kernel, Grid grid) {
        int items = (int) (grid.size().volume() * grid.block().orElseThrow().volume());
        int[] out = new int[items];
        kernel.run(
                grid, items - 1, 0, new SplittableRandom(1).ints(items, 0, 1000).toArray(), out);
        return out;
    }
}
