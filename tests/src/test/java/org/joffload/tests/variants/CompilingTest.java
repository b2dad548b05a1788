package org.joffload.tests.variants;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.joffload.tests.variants.Probe.APART;
import static org.joffload.tests.variants.Probe.IN_RANGE;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.joffload.Grid;
import org.joffload.Kernel;
import org.joffload.KernelFaultException;
import org.joffload.KernelImage;
import org.joffload.OffloadRuntime;
import org.joffload.Program;
import org.joffload.loader.Providers;
import org.joffload.loader.image.AheadOfTime;
import org.joffload.loader.support.Settings;
import org.joffload.spi.Dialect;
import org.joffload.tests.support.Cli;
import org.joffload.tests.support.Simulator;
import org.joffload.tests.variants.ToyFrontend.Quirk;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** When variants are compiled, where they are kept, and what happens if that goes wrong. */
final class CompilingTest extends WithProbe {
    private static final Grid NARROW = Grid.of(COUNT).block(8);

    @TempDir
    Path cache;

    @Test
    void aNewRuntimeTranslatesOnlyForAVariantThatIsNotCached() {
        inNewRuntime(probe -> {
            assertThat(run(probe, GRID)).isEqualTo(best(16));
            assertThat(run(probe, Grid.of(2 * COUNT).block(16))).isEqualTo(best(16));
        });
        assertWork(1, 1);
        assertThat(log)
                .anyMatch(line ->
                        line.startsWith("probe of toy, variant for blocks of 16 x 1 x 1, assuming 0-3: compiled"))
                .anyMatch(
                        line -> line.matches("launch probe .*, as the variant for blocks of 16 x 1 x 1, assuming 0-3"));

        inNewRuntime(probe -> assertThat(run(probe, GRID)).isEqualTo(best(16)));
        assertWork(0, 0);
        assertThat(log).noneMatch(line -> line.contains("compiled"));

        inNewRuntime(probe -> {
            assertThat(run(probe, NARROW)).isEqualTo(best(8));
            assertThat(run(probe, Grid.of(COUNT).block(4))).isEqualTo(best(4));
        });
        assertWork(1, 2);
    }

    @Test
    void noVariantIsWrittenForOtherFormulasThanWereLoaded() {
        inNewRuntime(_ -> {});
        ToyFrontend.drifts = true;

        inNewRuntime(probe -> assertThat(run(probe, GRID)).isEqualTo(GENERAL));

        assertWork(1, 0);
        assertThat(log).anyMatch(line -> line.contains("no longer translates to the program that was loaded"));
    }

    @Test
    void threadsShareOneCompileAndOtherLaunchesGoOnMeanwhile() {
        inNewRuntime(probe -> {
            var _ = run(probe, NARROW);
            CompletableFuture<Void> started = new CompletableFuture<>();
            CompletableFuture<Void> mayEnd = new CompletableFuture<>();
            ToyFrontend.duringVariant = () -> {
                started.complete(null);
                mayEnd.join();
            };
            List<Future<int[]>> marks;
            try (ExecutorService threads = Executors.newCachedThreadPool()) {
                marks = Stream.generate(() -> threads.submit(() -> run(probe, GRID)))
                        .limit(8)
                        .toList();
                started.join();
                try {
                    assertThat(run(probe, NARROW)).isEqualTo(best(8));
                } finally {
                    mayEnd.complete(null);
                }
            }
            assertThat(marks).allSatisfy(mark -> assertThat(mark.get()).isEqualTo(best(16)));
        });
        assertWork(1, 2);
    }

    @Test
    void aVariantThatDoesNotCompileIsTriedOnce() {
        Kernel probe = probe(device, Quirk.BROKEN);

        assertThat(run(probe, GRID)).isEqualTo(GENERAL);
        assertThat(run(probe, Grid.of(2 * COUNT).block(16))).isEqualTo(GENERAL);

        assertThat(ToyFrontend.VARIANTS).hasValue(1);
        assertThat(log).singleElement().asString().contains("kernel probe", "is left out", "nonsense");
    }

    @Test
    void aBlockThatItsVariantCannotTakeRunsTheGeneralKernel() {
        Kernel probe = probe(device, Quirk.NARROW);

        assertThat(run(probe, GRID)).isEqualTo(GENERAL);
        assertThat(run(probe, NARROW)).isEqualTo(best(8));
    }

    @Test
    void theFirstAbiReportsFaultsToo() {
        Kernel probe = probe(device, Quirk.FIRST_ABI);

        assertThat(run(probe, GRID)).isEqualTo(best(16));
        assertThatExceptionOfType(KernelFaultException.class)
                .isThrownBy(() -> run(probe, GRID, new int[COUNT], range(COUNT), 1))
                .withMessageContaining("index 32 in variant");
    }

    @Test
    void variantsAreUnloadedWithTheirProgram() {
        Simulator simulator = target.simulator().orElseThrow();
        Map<String, Long> calls = simulator.callsDuring(() -> {
            try (OffloadRuntime own = open(Map.of())) {
                Program program = own.device().load(ToyFrontend.image());
                var _ = run(program.kernel("probe"), GRID);
                var _ = run(program.kernel("probe"), NARROW);
                program.close();
            }
        });

        assertThat(calls).containsEntry("cuModuleUnload", 3L);
    }

    @Test
    void aProgramThatClosesDuringACompileRefusesTheLaunch() {
        try (OffloadRuntime own = open(Map.of("OFFLOAD_CACHE_DIR", cache.toString()))) {
            Program program = own.device().load(ToyFrontend.image());
            ToyFrontend.duringVariant = program::close;

            assertThatIllegalStateException()
                    .isThrownBy(() -> run(program.kernel("probe"), GRID))
                    .withMessage("the program toy is closed");
        }
        assertThat(log).isEmpty();
    }

    @Test
    void aStoredFileRunsTheFirstVariantThatFitsWithNoCompiler() throws IOException, InterruptedException {
        AheadOfTime tool = new AheadOfTime(Providers.find(), new Settings(Map.of()));
        Path stored = Files.write(cache.resolve("toy.bin"), tool.compile(ToyFrontend.image(), List.of("compute_75")));
        KernelImage file = KernelImage.file(stored);
        assertThat(Cli.run(cache, Map.of(), "inspect", stored).succeeded().out())
                .contains("variant for blocks of 16 x 1 x 1, assuming 0-1", "variant for any block, assuming 0");
        assertThat(tool.generatedSource(ToyFrontend.image(), Dialect.GPU)).contains("void general(", "void fast(");

        try (OffloadRuntime bare = open(Map.of("OFFLOAD_NVRTC", "none"))) {
            Kernel probe = bare.device().load(file).kernel("probe");
            int[] both = range(COUNT);
            assertThat(run(probe, GRID)).isEqualTo(Probe.mark(16, IN_RANGE, APART));
            assertThat(run(probe, NARROW)).isEqualTo(Probe.mark(0, IN_RANGE));
            assertThat(run(probe, GRID, both, both, 0)).isEqualTo(Probe.mark(0, IN_RANGE));
            assertThatExceptionOfType(KernelFaultException.class)
                    .isThrownBy(() -> run(probe, GRID, new int[COUNT], both, 1))
                    .withMessageContaining("index 32 in general");
        }
        assertThat(ToyFrontend.VARIANTS).hasValue(0);
    }

    /** Runtimes share nothing but the disk's cache, so this is what a new process does. */
    private void inNewRuntime(Consumer<Kernel> work) {
        ToyFrontend.TRANSLATIONS.set(0);
        ToyFrontend.VARIANTS.set(0);
        log.clear();
        Map<String, String> settings = new HashMap<>(Map.of("OFFLOAD_INFO", "compile,launch"));
        settings.put("OFFLOAD_CACHE_DIR", cache.toString());
        try (OffloadRuntime own = open(settings)) {
            work.accept(probe(own.device()));
        }
    }

    private static void assertWork(int translations, int variants) {
        assertThat(ToyFrontend.TRANSLATIONS).as("translations").hasValue(translations);
        assertThat(ToyFrontend.VARIANTS).as("variants").hasValue(variants);
    }
}
