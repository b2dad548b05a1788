package org.joffload.tests.ptx;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.joffload.Grid;
import org.joffload.KernelImage;
import org.joffload.Offload;
import org.joffload.cli.Main;
import org.joffload.tests.support.Checkout;
import org.joffload.tests.support.Child;
import org.joffload.tests.support.Pictures;
import org.joffload.tests.support.Target;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code scripts/simulate}, from another folder and with none of the tests' settings. */
final class SimulateTest {
    private static final String SCRIPT =
            Checkout.ROOT.resolve("scripts/simulate").toString();

    @TempDir
    Path folder;

    /** Prints from a kernel, and then writes one element too many. */
    static final class Overrun {
        private Overrun() {}

        public static void main(String[] arguments) {
            String code = """
                    __global__ void greet() { printf("hello from %d\\n", threadIdx.x); }
                    __global__ void clear(int* data) { data[threadIdx.x] = 0; }
                    """;
            var program = Offload.load(KernelImage.cuda(code));
            program.kernel("greet").run(Grid.of(2).block(2));
            program.kernel("clear").run(Grid.of(4).block(4), new int[3]);
        }
    }

    @BeforeEach
    void assumeTheToolsAreThere() {
        Target.CUDA.assumeInstalled();
    }

    private Child simulate(ProcessBuilder command) throws Exception {
        command.command().addAll(0, List.of(SCRIPT, "cuda"));
        Map<String, String> environment = command.environment();
        environment.keySet().removeIf(name -> name.matches("SIM_.*|OFFLOAD_.*|LD_LIBRARY_PATH"));
        environment.put("SIM_CACHE", folder.resolve("cache").toString());
        environment.put("SIM_COUNTS", "1");
        return Child.run(command.directory(folder.toFile()));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theDemoFindsTheEdgesOfAMegapixelByExecutingNvrtcsOutput(boolean fromSource) throws Exception {
        Pictures.writeJpeg(folder.resolve("my $photo.jpg"), 1224, 818);
        ProcessBuilder demo = Child.java(folder, Map.of(), Main.class.getName(), "demo", "my $photo.jpg");
        if (fromSource) {
            demo.command().add("--source");
        }

        Child ended = simulate(demo).succeeded();

        assertThat(ended.out()).contains("cuda:0 (Simulated NVIDIA", "every pixel matches plain Java");
        assertThat(ended.err())
                .containsPattern(
                        " 2 +\\d+ +[1-9][\\d.]+ +0.0 +0( +[1-9]\\d+){3}  " + (fromSource ? "_Z4blur" : "\\w+_blur"));
    }

    @Test
    void aKernelsOutputAndItsMistakeAreShown() throws Exception {
        Child ended = simulate(Child.java(folder, Map.of(), Overrun.class.getName()));

        assertThat(ended.out().lines()).containsExactly("hello from 0", "hello from 1");
        assertThat(ended.err()).contains("out of bounds: thread 3 uses 4 bytes at offset 12");
        assertThat(ended.exitCode()).isEqualTo(97);
    }

    @Test
    void theCommandKeepsItsOutputAndItsStatus() throws Exception {
        Child ended = simulate(new ProcessBuilder("sh", "-c", "echo only this; exit 5"));

        assertThat(ended.out().lines()).containsExactly("only this");
        assertThat(ended.exitCode()).isEqualTo(5);
    }

    @Test
    void anythingButCudaAndACommandGetsTheUsage() throws Exception {
        for (List<String> command : List.of(List.of(SCRIPT), List.of(SCRIPT, "cuda"), List.of(SCRIPT, "hip", "true"))) {
            Child ended = Child.run(new ProcessBuilder(command).directory(folder.toFile()));

            assertThat(ended.err()).startsWith("usage: scripts/simulate cuda COMMAND");
            assertThat(ended.exitCode()).isEqualTo(2);
        }
    }
}
