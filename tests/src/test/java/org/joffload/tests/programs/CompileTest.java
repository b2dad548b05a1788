package org.joffload.tests.programs;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.joffload.KernelImage;
import org.joffload.loader.Providers;
import org.joffload.loader.image.Images;
import org.joffload.loader.support.Settings;
import org.joffload.loader.trace.Tracer;
import org.joffload.spi.CompileTarget;
import org.joffload.spi.KernelInfo;
import org.joffload.spi.ParameterInfo;
import org.joffload.spi.PluginProvider;
import org.joffload.tests.support.Target;
import org.joffload.tests.support.Tools;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** The programs under the vendors' real compilers, with no GPU. */
final class CompileTest {
    private final List<PluginProvider> providers = Providers.find();

    @Test
    void everyProgramIsListed() throws Exception {
        try (Stream<Path> files = Files.list(Sample.ALL.getFirst().path().getParent())) {
            assertThat(files.map(file -> file.getFileName().toString()).filter(name -> name.endsWith(".cu")))
                    .containsExactlyInAnyOrderElementsOf(
                            Sample.ALL.stream().map(Sample::file).toList());
        }
    }

    /**
     * With {@code -cuda}, nvcc checks both host and device code and makes PTX. It leaves out the slow host compiler. This
     * checks the programs and not JOffload, so only {@code scripts/soak-cuda} takes them all.
     */
    @TestFactory
    Stream<DynamicTest> nvccAcceptsThePrograms(@TempDir Path folder) {
        Tools.path("cuda13/bin/nvcc");
        return TwoAtOnce.test("gemm|jacobi_hip|half_bias_relu", sample -> {
            Path hip = sample.path().resolveSibling("hip-on-nvcc");
            Path output = folder.resolve(sample.file() + ".ii");

            Tools.run(folder, "cuda13/bin/nvcc", "-cuda", "-arch=compute_80", "-I", hip, sample.path(), "-o", output);

            assertThat(Files.readString(output).contains("__cudaRegisterFunction"))
                    .as("nvcc's output registers kernels")
                    .isTrue();
        });
    }

    @TestFactory
    Stream<DynamicTest> nvrtcAndHipRtcGiveEachProgramTheHostsSignatures() {
        Target.GCC.assumeInstalled();
        Map<String, String> values = Tools.realCompilers();
        values.put("OFFLOAD_CXX", Target.GCC.compiler());
        Settings settings = new Settings(values);
        return TwoAtOnce.test(sample -> {
            KernelImage image = KernelImage.file(sample.path());
            Map<String, List<ParameterInfo>> host = signatures(image, sample.onDemand(), "host", settings);

            assertThat(host).isNotEmpty();
            for (String gpu : List.of("sm_90", "gfx90a")) {
                assertThat(signatures(image, sample.onDemand(), gpu, settings))
                        .as(gpu)
                        .isEqualTo(host);
            }
        });
    }

    private Map<String, List<ParameterInfo>> signatures(
            KernelImage image, List<String> onDemand, String targetName, Settings settings) {
        Images images = new Images(providers, settings, Tracer.withoutProfile(settings.log()));
        try (CompileTarget target = target(targetName, settings)) {
            return images.load(images.candidates(image).getFirst(), target, whole -> {
                Map<String, List<ParameterInfo>> found = new TreeMap<>();
                whole.image().info().kernels().forEach(kernel -> found.put(kernel.name(), kernel.parameters()));
                for (String name : onDemand) {
                    List<KernelInfo> kernels = whole.source()
                            .orElseThrow()
                            .load(name, built -> built.info().kernels());
                    assertThat(kernels).as("%s for %s", name, targetName).hasSize(1);
                    found.put(name, kernels.getFirst().parameters());
                }
                return found;
            });
        }
    }

    /** The host is opened as a device, so that {@link RunTest} finds its binaries in the cache. */
    private CompileTarget target(String name, Settings settings) {
        return providers.stream()
                .flatMap(provider -> provider.names().contains(name)
                        ? Stream.of(provider.open(settings).open(0))
                        : provider.target(name, settings).stream())
                .findFirst()
                .orElseThrow();
    }
}
