package org.joffload.tests.host;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.joffload.Argument;
import org.joffload.DeviceBuffer;
import org.joffload.Grid;
import org.joffload.Kernel;
import org.joffload.KernelFaultException;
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

    @ParameterizedTest
    @ValueSource(strings = {"barriers.cu", "loops.cu"})
    void awkwardKernelsAgree(String file) throws IOException {
        assertBothWaysAgree(read(file));
    }

    @Test
    void kernelsThatOnlyLookOrdinaryAgree() throws IOException {
        String source = read("assumptions.cu");
        assertSameResults(source, device.load(imageOf(source)));
    }

    @Test
    void theTypesOfArgumentsMayBringCodeOfTheirOwn() {
        Program program = device.load(KernelImage.cuda("""
                struct Lane { __device__ int operator()() const { return threadIdx.x; } };
                template <class F> __global__ void apply(int* out) { out[blockIdx.x * blockDim.x + threadIdx.x] = F()(); }
                struct View {
                    int2* data;
                    __device__ int2& operator[](int i) { return data[i]; }
                    __device__ int2 operator[](int i) const { return data[i]; }
                };
                __global__ void store(View view) { view[threadIdx.x] = make_int2(1, 2); }"""));
        int[] lanes = new int[4000];

        program.kernel("apply<Lane>").run(Grid.of(4000).block(4), lanes);

        assertThat(lanes).isEqualTo(IntStream.range(0, 4000).map(i -> i % 4).toArray());
        try (DeviceBuffer pairs = device.allocate(JAVA_INT, 4)) {
            Argument view = Argument.byValue(MemorySegment.ofArray(new long[] {pairs.address()}));
            program.kernel("store").run(Grid.of(2).block(2), view);
            assertThat(pairs.toArray(JAVA_INT)).containsExactly(1, 2, 1, 2);
        }
    }

    /** C++ leaves this open, and nvcc reads from the left. */
    @Test
    void inliningMovesNoCallAheadOfAReadThatItWouldChange() {
        int[] out = {5};

        device.load(KernelImage.cuda("""
                        __device__ int bump(int* p) { for (int k = 0; k < 2; k++) *p += 1; return 10; }
                        __global__ void k(int* out) { int sum = out[0] + bump(out); out[0] = sum; }""")).kernel("k").run(Grid.of(1).block(1), out);

        assertThat(out).containsExactly(15);
    }

    /** The file is sparse, so it takes no room. */
    @Test
    void anUnsignedSubscriptWrapsInMemoryThatIsLargeEnough() throws IOException {
        long bytes = 1L << 32;
        Kernel mark = device.load(
                        KernelImage.cuda(
                                "__global__ void mark(char* data, unsigned first) { data[first + threadIdx.x] = threadIdx.x; }"))
                .kernel("mark");
        try (Arena arena = Arena.ofShared();
                FileChannel file = FileChannel.open(folder.resolve("huge"), CREATE_NEW, READ, WRITE)) {
            MemorySegment data = file.map(FileChannel.MapMode.READ_WRITE, 0, bytes, arena);

            try (DeviceBuffer buffer = device.wrap(data, JAVA_BYTE, bytes)) {
                mark.run(Grid.of(64).block(64), buffer, -32);
            }

            assertThat(data.get(JAVA_BYTE, bytes - 1)).isEqualTo((byte) 31);
            assertThat(data.get(JAVA_BYTE, 0)).isEqualTo((byte) 32);
        }
    }

    private static String read(String file) throws IOException {
        try (InputStream in = ThreadLoopsTest.class.getResourceAsStream(file)) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }

    @Test
    void blocksThatRunAsOneGiveEachThreadItsPlace() {
        Program program = device.load(KernelImage.cuda("""
                #define PLACE int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
                __global__ void merged(int width, int* out) {
                    PLACE
                    if (x == 0 || x == width - 1) { out[y * width + x] = -1; return; }
                    if (x < width) out[y * width + x] += x + blockDim.x * y;
                }
                __device__ int own(int zero) { return zero + threadIdx.x; }
                __global__ void apart(int width, int* out) {
                    PLACE
                    if (x < width) out[y * width + x] = y < 0 ? 0 : own(0);
                }
                __global__ void stops(int bad) { PLACE assert(x != bad || y != 5); }"""));
        int width = 2501;
        Grid grid = Grid.of(width, 60).block(12, 3);
        int[] merged = new int[width * 60];
        int[] apart = new int[width * 60];

        program.kernel("merged").run(grid, width, merged);
        program.kernel("apart").run(grid, width, apart);

        int[] expected = new int[merged.length];
        Arrays.setAll(expected, i -> i % width % (width - 1) == 0 ? -1 : i % width + 12 * (i / width));
        assertThat(merged).isEqualTo(expected);
        Arrays.setAll(expected, i -> i % width % 12);
        assertThat(apart).isEqualTo(expected);
        assertThatExceptionOfType(KernelFaultException.class)
                .isThrownBy(() -> program.kernel("stops").run(grid, 40))
                .withMessageContaining("block (3, 1, 0), thread (4, 2, 0)");
    }

    /** The file has no reference parameter, which would make the rewriting wary anyway. */
    @Test
    void aFieldMayReferToAVariableOfALane() {
        int[] out = new int[32];

        device.load(KernelImage.cuda("""
                        struct Sum { int& value; };
                        __global__ void k(int* out) {
                            int value = out[threadIdx.x];
                            Sum sum{value};
                            for (int k = 0; k < 3; k++) sum.value += k, value *= 2;
                            out[threadIdx.x] = value;
                        }""")).kernel("k").run(Grid.of(32).block(32), out);

        assertThat(out).containsOnly(8);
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
        assertThat(compiler.builds()).as("builds, each with less rewriting").isEqualTo(3);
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
        int i = blockIdx.x * blockDim.x + threadIdx.x, count = 0;
        float z = in[i];
        while (count < n && z < 4) z = scaled(z), count++;
        out[i] = count;""",
                """
        int i = blockIdx.x * blockDim.x + threadIdx.x;
        float product = 1;
        for (int j = 0; j < n; j++) if (j != i) product *= in[j] - in[i];
        out[i] = product;""",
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

    private static KernelImage imageOf(String source) throws IOException {
        return KernelImage.cuda(source).header("both_ways.h", read("both_ways.h"));
    }

    private void assertBothWaysAgree(String source) throws IOException {
        Program rewritten = counted.load(imageOf(source));
        assertThat(compiler.builds())
                .as("builds, of which a second would be with less rewriting")
                .isEqualTo(1);
        assertSameResults(source, rewritten);
    }

    private void assertSameResults(String source, Program rewritten) throws IOException {
        Program asWritten = device.load(imageOf(source).define("AS_WRITTEN", 1).options("-O0"));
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
