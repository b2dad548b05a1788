package org.joffload.tests.images;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.joffload.KernelImage;
import org.joffload.spi.GlobalInfo;
import org.joffload.spi.ImageInfo;
import org.joffload.spi.KernelInfo;
import org.joffload.tests.support.Offline;
import org.joffload.tests.support.Tools;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The kernels that test the device library compile where they cannot be run: with hipRTC, and for sm_90 with our headers. */
final class DeviceLibraryTest {
    @ParameterizedTest
    @ValueSource(strings = {"compute_90", "gfx90a"})
    void theLibrarysKernelsCompile(String target) {
        Map<String, String> settings = Tools.realCompilers();
        settings.put("OFFLOAD_NVRTC", Tools.path("cuda12").toString());
        List<KernelImage> sources = List.of(
                source("roundings.cu"),
                source("integers.cu"),
                source("library.cu"),
                source("small_floats.cu").define("SMALL", "half").define("TYPE", "__half"),
                source("small_floats.cu").define("SMALL", "bfloat16").define("TYPE", "__nv_bfloat16"));

        List<ImageInfo> built = sources.stream()
                .map(source -> Offline.inspect(KernelImage.bytes(Offline.compile(settings, source, target)))
                        .getFirst())
                .toList();

        assertThat(built).extracting(image -> image.kernels().size()).containsExactly(6, 2, 6, 7, 7);
        assertThat(built.stream()
                        .flatMap(image -> image.kernels().stream())
                        .filter(kernel -> kernel.name().equals("together"))
                        .flatMap(kernel -> kernel.parameters().stream())
                        .map(parameter -> parameter.scalar().orElseThrow().size()))
                .containsExactly(2, 2, 2, 2);
    }

    @Test
    void todaysFilesCompileForAmdWithNewAndWithNamesThatHipHasTaken() {
        KernelImage image = KernelImage.cuda("""
                #include "modern.cu"
                struct Shape { __device__ virtual ~Shape() {} };
                __device__ float half2 = 2;
                __global__ void allocates(Shape** shapes, float** numbers) {
                    delete shapes[0];
                    delete[] numbers[0];
                    shapes[0] = new Shape;
                    numbers[0] = new float[int(half2)];
                }""").includePath(Path.of("src/test/resources/org/joffload/tests/library"));

        ImageInfo built = compile(image, "gfx90a");

        assertThat(built.absentKernels()).containsOnlyKeys("scale<T>");
        assertThat(built.globals()).extracting(GlobalInfo::name).contains("half2");
    }

    @Test
    void cubsUmbrellaHeaderAndLibcuTakeTheUsersIntegers() {
        KernelImage image = KernelImage.cuda("""
                #include <cub/cub.cuh>
                #include <cuda/ptx>
                using namespace cub;
                __global__ void largest(int64_t* all) {
                    __shared__ uint64_t barrier;
                    cuda::ptx::mbarrier_init(&barrier, 1);
                    __shared__ BlockReduce<int64_t, 64>::TempStorage room;
                    all[0] = BlockReduce<int64_t, 64>(room).Reduce(all[threadIdx.x], cub::Max());
                }""");

        assertThat(compile(image, "sm_90").kernels())
                .extracting(KernelInfo::name)
                .containsExactly("largest");
    }

    @Test
    void nvrtcTakesDesignatedInitialisers() {
        KernelImage image = KernelImage.cuda("__global__ void named(int2* out) { *out = {.x = 1, .y = 2}; }");

        assertThat(compile(image, "sm_90").kernels()).hasSize(1);
    }

    private static ImageInfo compile(KernelImage image, String target) {
        return Offline.inspect(KernelImage.bytes(Offline.compile(Tools.realCompilers(), image, target)))
                .getFirst();
    }

    private static KernelImage source(String file) {
        return KernelImage.resource(DeviceLibraryTest.class, "/org/joffload/tests/library/" + file);
    }
}
