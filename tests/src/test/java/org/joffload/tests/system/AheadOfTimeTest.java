package org.joffload.tests.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import org.joffload.Grid;
import org.joffload.ImageException;
import org.joffload.Kernel;
import org.joffload.KernelImage;
import org.joffload.Offload;
import org.joffload.OffloadRuntime;
import org.joffload.spi.GlobalInfo;
import org.joffload.spi.ImageInfo;
import org.joffload.spi.KernelInfo;
import org.joffload.tests.support.Child;
import org.joffload.tests.support.Cli;
import org.joffload.tests.support.Offline;
import org.joffload.tests.support.Target;
import org.joffload.tests.support.Tools;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The inspect and compile commands. */
final class AheadOfTimeTest {
    private static final String SCALE = """
            __global__ void scale(int n, const float* in, float* out) {
                int i = blockIdx.x * blockDim.x + threadIdx.x;
                if (i < n) out[i] = FACTOR * in[i];
            }""";

    @TempDir
    Path folder;

    @BeforeEach
    void writeSource() throws IOException {
        Files.writeString(folder.resolve("mon noyau.cu"), SCALE);
    }

    @Test
    void oneFileHasEachTargetAndLlvmsPackagerExtractsThem() throws Exception {
        Child compiled = joffload(
                        "compile",
                        "mon noyau.cu",
                        "--target",
                        "sm_90a, compute_75,gfx90a:xnack+,host",
                        "-DFACTOR=3",
                        "-o",
                        "out.bin")
                .succeeded();

        assertThat(compiled.out())
                .contains("cubin for sm_90a", "PTX for sm_75", "code object for gfx90a:xnack+", "host shared library");
        assertThat(compiled.err()).isEmpty();
        assertThat(joffload("inspect", "out.bin").succeeded().out())
                .contains("4 images")
                .containsPattern("(?s)(kernel scale\\(int n, const float\\* in, float\\* out\\).*){4}");
        assertThat(joffload("inspect", "--json", "out.bin").succeeded().out())
                .contains("\"target\" : \"sm_90a\"", "\"declaration\" : \"const float* in\"", "\"const\" : true");

        Tools.run(
                folder,
                "llvm/clang-offload-packager",
                "out.bin",
                "--image=file=a.cubin,arch=sm_90a,kind=cuda",
                "--image=file=b.co,triple=amdgcn-amd-amdhsa,kind=hip",
                "--image=file=c.so,arch=host");
        assertThat(Tools.run(folder, "cuda13/bin/cuobjdump", "-elf", "a.cubin")).contains("sm=90a", "_Z5scaleiPKfPf");
        assertThat(Tools.run(folder, "llvm/llvm-readelf", "-h", "b.co", "c.so")).contains("gfx90a, xnack+", "X86-64");
        assertScalesOnTheHostBy(3, KernelImage.file(folder.resolve("out.bin")));
    }

    @Test
    void severalFilesAreLinkedAndTheirCodeIsShown() throws Exception {
        Files.writeString(
                folder.resolve("a.cu"),
                "__device__ int f(int);\n__global__ void k(int* p) { p[threadIdx.x] = f(N); }\nint main() {}");
        Files.writeString(
                folder.resolve("b.cu"),
                "__device__ const int table[2] = {1, 2};\n__device__ int f(int i) { return table[i]; }");

        joffload("compile", "a.cu", "b.cu", "-DN=1", "--target=gfx90a", "-o", "out.bin")
                .succeeded();
        String listing = joffload("inspect", "--source", "a.cu", "b.cu", "-DN=1")
                .succeeded()
                .out();

        ImageInfo built =
                Offline.inspect(KernelImage.file(folder.resolve("out.bin"))).getFirst();
        assertThat(built.kernels()).extracting(KernelInfo::name).containsExactly("k");
        assertThat(built.globals()).extracting(GlobalInfo::name).containsExactly("table");
        assertThat(listing)
                .contains("f(1)", "return table[i];", "forEachThread")
                .doesNotContain("main");
        assertThat(listing.lines()).hasSizeLessThan(100);
    }

    @Test
    void anOptionMayHoldSeveralForEachCompiler() throws Exception {
        Files.writeString(Files.createDirectory(folder.resolve("my headers")).resolve("two.h"), "#define TWO 2");
        Files.writeString(folder.resolve("k.cu"), "#include <two.h>\n" + SCALE);

        joffload(
                        "compile",
                        "k.cu",
                        "--target=sm_90,gfx90a,host",
                        "--option",
                        "-I 'my headers' -arch sm_90 -D FACTOR=(TWO + THREE) -O3",
                        "--option=-DTHREE=3",
                        "-o",
                        "out.bin")
                .succeeded();

        assertScalesOnTheHostBy(5, KernelImage.file(folder.resolve("out.bin")));
    }

    @Test
    void aHostBinaryForInstructionsThatThisCpuLacksIsPassedOver() throws Exception {
        Target.GCC.assumeInstalled();
        // Only AMD's Bulldozer family had XOP.
        KernelImage foreign = compileForHost(SCALE, 2, "x86-64", "-mxop");
        KernelImage portable = compileForHost(SCALE, 3, "x86-64");
        KernelImage best = compileForHost(SCALE, 4, "host");

        assertScalesOnTheHostBy(3, foreign, portable);
        assertScalesOnTheHostBy(4, portable, best, foreign);
        assertThatExceptionOfType(ImageException.class)
                .isThrownBy(() -> assertScalesOnTheHostBy(2, foreign))
                .withMessageContainingAll("this CPU lacks", "xop");
    }

    @Test
    void mistakesAreOneLineAndLeaveTheOutputAsItWas() throws Exception {
        Files.writeString(folder.resolve("out.bin"), "earlier");
        Files.write(folder.resolve("cut.cubin"), Arrays.copyOf(Tools.bytes("sm_90.cubin"), 500));

        assertOneLine(
                joffload("compile", "mon noyau.cu", "--target", "sm_90,banana", "-o", "out.bin"), "target \"banana\"");
        assertOneLine(
                joffload("compile", "mon noyau.cu", "--target", "host", "-o", "mon noyau.cu"), "the source itself");
        assertOneLine(joffload("compile", "absent.cu", "--target", "host", "-o", "out.bin"), "no such file");
        assertOneLine(joffload("inspect", "cut.cubin"), "cut.cubin: damaged cubin: ");
        assertOneLine(joffload("inspect", "out.bin"), "is not a binary that an installed back end knows");
        assertThat(joffload("compile", "mon noyau.cu", "--target", "sm_90", "-o", "out.bin")
                        .err())
                .contains("mon noyau.cu:3:", "FACTOR");
        assertThat(folder.resolve("out.bin")).hasContent("earlier");
    }

    private static KernelImage compileForHost(String source, int factor, String target, String... options) {
        return KernelImage.bytes(Offline.compile(
                Map.of(), KernelImage.cuda(source).define("FACTOR", factor).options(options), target));
    }

    private static void assertScalesOnTheHostBy(float factor, KernelImage... images) {
        try (OffloadRuntime runtime = openHostWithoutCompiler()) {
            Kernel scale = runtime.load(images).kernel("scale");
            float[] out = new float[2];
            scale.run(Grid.of(2), 2, new float[] {1, 2}, out);

            assertThat(out).containsExactly(factor, 2 * factor);
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> scale.run(Grid.of(2), 2, new int[2], out))
                    .withMessageContaining("(const float* in): got int[]");
        }
    }

    private static OffloadRuntime openHostWithoutCompiler() {
        return Offload.open(Map.of("OFFLOAD_DEVICE", "host", "OFFLOAD_CXX", "none"));
    }

    private static void assertOneLine(Child child, String part) {
        assertThat(child.exitCode()).isEqualTo(1);
        assertThat(child.err()).hasLineCount(1).contains(part);
    }

    private Child joffload(String... arguments) throws Exception {
        return Cli.run(folder, Tools.realCompilers(), (Object[]) arguments);
    }
}
