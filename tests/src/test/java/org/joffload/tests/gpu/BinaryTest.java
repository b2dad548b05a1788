package org.joffload.tests.gpu;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.joffload.Argument;
import org.joffload.Device;
import org.joffload.DeviceLostException;
import org.joffload.Grid;
import org.joffload.ImageException;
import org.joffload.Kernel;
import org.joffload.KernelImage;
import org.joffload.OffloadRuntime;
import org.joffload.Program;
import org.joffload.conformance.Conformance;
import org.joffload.tests.support.Offline;
import org.joffload.tests.support.Tools;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class BinaryTest extends GpuTest {
    @Test
    void eachDeviceRunsItsBestBinaryWithNoCompilerInstalled() {
        Map<String, List<String>> chosenByFixture = either(
                Map.of(
                        "zstd.fatbin",
                        List.of("cubin sm_90a", "ptx sm_75"),
                        "lz4.fatbin",
                        List.of("cubin sm_90a", "ptx sm_75"),
                        "mixed.offload",
                        List.of("cubin sm_90", "ptx sm_75")),
                Map.of(
                        "plain.hipfb",
                        List.of("gfx90a:xnack-", "gfx1030"),
                        "nested.offload",
                        List.of("gfx90a", "gfx1030")));
        try (OffloadRuntime bare = openWithoutCompilers()) {
            chosenByFixture.forEach((fixture, chosen) -> {
                for (Device each : bare.devices(target.backend())) {
                    float[] data = {1, 2, 3};
                    each.load(KernelImage.cuda("#error not this"), Tools.image(fixture))
                            .kernel("scale")
                            .run(Grid.of(2), 2, 1.5f, data);

                    assertThat(simulator.lastImage())
                            .as(fixture)
                            .isEqualTo(chosen.get(each.info().index()));
                    assertThat(data).containsExactly(1.5f, 3, 3);
                }
            });
        }
    }

    @Test
    void aHostFileGivesTheKernelsAndVariablesOfEachOfItsUnits(@TempDir Path folder) throws Exception {
        byte[] unit = Tools.bytes(either("zstd.fatbin", "plain.hipfb"));
        Files.write(folder.resolve("units"), unit);
        Files.write(folder.resolve("units"), unit, StandardOpenOption.APPEND);
        String section = either(".nv_fatbin", ".hip_fatbin") + "=units";
        Tools.run(
                folder,
                "llvm/llvm-objcopy",
                "--remove-section=.hip_fatbin",
                "--add-section",
                section,
                Tools.fixture("hip-host.o"),
                "linked");
        Program program = device.load(KernelImage.file(folder.resolve("linked")));
        float[] filled = new float[2];

        program.kernel("unit2::shapes::mixed")
                .run(ONE, (byte) 0, Argument.byValue(Arena.ofAuto().allocate(16, 8)), (short) 2, new double[1]);
        program.kernel("fill<float,3>").run(Grid.of(2).block(2), filled);

        assertThat(program.global("unit1::counter").toArray(JAVA_INT)).containsExactly(7);
        assertThat(program.global("unit2::counter").toArray(JAVA_INT)).containsExactly(8);
        assertThat(filled).containsOnly(3);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> program.kernel("scale"))
                .withMessageContainingAll("ambiguous", "unit1::scale", "unit2::scale");
    }

    @Test
    void aForeignKernelTakesValuesOfExactlyItsSizes() {
        Program program = device.load(Tools.image(either("sm_90.cubin", "gfx90a.co")));
        MemorySegment pair = Arena.ofAuto().allocate(16, 8);
        pair.set(JAVA_DOUBLE, 0, 0.5);
        pair.set(JAVA_BYTE, 8, (byte) 20);
        double[] out = {0};
        float[] filled = new float[2];

        program.kernel("mixed").run(ONE, (byte) 100, Argument.byValue(pair), (short) 2, out);
        program.kernel("_Z5twicePd").run(ONE, out);
        program.kernel("fill<float,3>").run(Grid.of(2).block(2), filled);

        assertThat(out).containsExactly(2 * (100 + 0.5 + 20 + 3 + 7));
        assertThat(filled).containsOnly(3);
        assertThat(program.global("counter").toArray(JAVA_INT)).containsExactly(8);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> program.kernel("scale").run(ONE, 1, 2.0, filled))
                .withMessageContainingAll("parameter 2", "exactly 4 bytes");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> program.kernel("twice"))
                .withMessageContainingAll("ambiguous", "_Z5twicePi", "_Z5twicePd");
    }

    @Test
    void whenNothingFitsEachImageIsListedWithItsReason() {
        KernelImage[] images = Stream.of(
                        "sm_90.cubin",
                        "compute_90a.ptx",
                        "xnack-on.co",
                        "openmp.o",
                        either("square.ll", "square-amd.ll"),
                        "kernels.cu")
                .map(Tools::image)
                .toArray(KernelImage[]::new);
        try (OffloadRuntime bare = openWithoutCompilers()) {
            Throwable refusal = catchThrowable(
                    () -> bare.device(either("cuda:1", "amdgpu:0")).load(images));

            assertThat(refusal)
                    .isInstanceOf(ImageException.class)
                    .hasMessageContainingAll(
                            "OpenMP's device runtime",
                            "OFFLOAD_CLANG is none",
                            either("OFFLOAD_NVRTC is none", "OFFLOAD_HIPRTC is none"),
                            either("runs only on sm_90, not sm_75", "it needs xnack+"));
            assertThat(refusal.getMessage()).hasLineCount(8);
        }
    }

    @Test
    void loadGoesToTheFirstDeviceThatAnImageFits() {
        try (OffloadRuntime any = open(Map.of("OFFLOAD_DEVICE", "gpu"))) {
            assertThat(any.load(Tools.image(either("sm_75.cubin", "gfx10-3-generic.co")))
                            .device()
                            .info()
                            .id())
                    .isEqualTo(target.backend() + ":1");
        }
    }

    @Test
    void aCompiledFileKeepsItsChecksWithNoCompilerInstalled() {
        KernelImage compiled = KernelImage.bytes(Offline.compile(
                Map.of(),
                KernelImage.resource(Conformance.class, "kernels.cu"),
                either("sm_90", "gfx90a"),
                either("compute_75", "gfx1030"),
                "host"));
        try (OffloadRuntime bare = openWithoutCompilers()) {
            for (Device each : bare.devices(target.backend())) {
                Kernel saxpy = each.load(compiled).kernel("saxpy");
                float[] y = {10};
                saxpy.run(ONE, 1, 2, new float[] {3}, y);

                assertThat(y).containsExactly(16);
                assertThatIllegalArgumentException()
                        .isThrownBy(() -> saxpy.run(ONE, 1, 2f, new double[1], y))
                        .withMessageContaining("(const float* x): got double[]");
            }
        }
    }

    @Test
    void irSquaresItsLongsAndATrapLosesThatDeviceAlone() {
        Kernel square =
                device.load(Tools.image(either("square.ll", "square-amd.bc"))).kernel("square");
        long[] data = LongStream.range(0, 65).map(n -> n << 20).toArray();

        square.run(Grid.of(64).block(64), data);
        long[] squared = LongStream.range(0, 65)
                .map(n -> n < 64 ? (n * n) << 40 : n << 20)
                .toArray();
        assertThat(data).isEqualTo(squared);

        Throwable fault = catchThrowable(() -> square.run(Grid.of(65).block(65), data));
        assertThat(fault)
                .isInstanceOf(DeviceLostException.class)
                .hasMessageContainingAll(device.info().id(), "(719)");
        assertThat(data).isEqualTo(squared);
        assertThatExceptionOfType(DeviceLostException.class)
                .isThrownBy(() -> device.allocate(JAVA_INT, 1 << 20))
                .withMessage(fault.getMessage());
        assertThat(second().upload(range(3)).toArray(JAVA_INT)).containsExactly(0, 1, 2);
    }

    @Test
    void constructorsRunOnLoadAndDestructorsOnUnloadInTheOrderOfTheirPriorities() {
        for (String fixture : either(List.of("lifetime.ll", "lifetime.cubin"), List.of("lifetime-amd.ll"))) {
            try (OffloadRuntime own = open(Map.of());
                    Program program = own.load(Tools.image(fixture))) {
                assertThat(program.global("digits").toArray(JAVA_INT)).containsExactly(12);
                assertThat(simulator.takeNotes().lines()).containsExactly("startFirst", "startSecond");
            }
            assertThat(simulator.takeNotes().lines()).containsExactly("endFirst", "endLast");
        }
    }

    @Test
    void closingTheRuntimeRunsDestructors() {
        var _ = device.load(Tools.image(either("lone-destructor.ll", "lifetime-amd.ll")));

        runtime.close();

        assertThat(simulator.takeNotes().lines()).containsOnlyOnce("endFirst");
    }
}
