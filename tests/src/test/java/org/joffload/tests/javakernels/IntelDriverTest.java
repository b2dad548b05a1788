package org.joffload.tests.javakernels;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.joffload.Grid;
import org.joffload.KernelImage;
import org.joffload.Offload;
import org.joffload.OffloadRuntime;
import org.joffload.Program;
import org.joffload.WorkItem;
import org.joffload.tests.support.Child;
import org.joffload.tests.support.Target;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Java kernels on Intel's OpenCL driver for CPUs. A process has one set of drivers, so they run in children. */
final class IntelDriverTest {
    @TempDir
    Path folder;

    /** The driver would make the bounds of its loop over the items from the first test in each. */
    static final class Guards {
        private Guards() {}

        static void window(WorkItem item, int shift, int[] marks) {
            int at = item.globalX() - shift;
            if (at >= 0 && at < marks.length) {
                marks[at] = 1;
            }
        }

        static void rowWindow(WorkItem item, int shift, int[] marks) {
            int at = item.globalY() - shift;
            if (at >= 0 && at < marks.length) {
                marks[at] = 1;
            }
        }

        static void layerWindow(WorkItem item, int shift, int[] marks) {
            int at = item.globalZ() - shift;
            if (at >= 0 && at < marks.length) {
                marks[at] = 1;
            }
        }

        static void wrapping(WorkItem item, int shift, int[] marks) {
            if (item.globalX() + shift > 0) {
                marks[item.globalX()] = 1;
            }
        }

        static void below(WorkItem item, int shift, int[] marks) {
            int at = item.globalX() + shift;
            if (at < marks.length) {
                marks[at] = 1;
            }
        }

        static void clamped(WorkItem item, int shift, int[] marks) {
            marks[Math.max(item.localX(), shift)] = 1;
        }
    }

    static final class GuardsChild {
        private GuardsChild() {}

        public static void main(String[] arguments) {
            Grid line = Grid.of(64).block(32);
            Map<String, Grid> grids = Map.of(
                    "window", line,
                    "rowWindow", Grid.of(2, 64).block(2, 16),
                    "layerWindow", Grid.of(2, 2, 64).block(2, 2, 16),
                    "wrapping", line,
                    "below", line,
                    "clamped", line);
            try (Program program = Offload.load(KernelImage.java(Guards.class))) {
                grids.forEach((name, grid) -> {
                    for (int shift :
                            List.of(0, 5, 40, -7, Integer.MAX_VALUE - 9, Integer.MAX_VALUE, Integer.MIN_VALUE)) {
                        Oracle.compare(Guards.class, program, name, grid, shift, new int[64]);
                    }
                });
            }
        }
    }

    /** Takes a folder and the first seed. */
    static final class RandomChild {
        private RandomChild() {}

        public static void main(String[] arguments) throws Exception {
            RandomBatch batch = RandomBatch.compile(Path.of(arguments[0]), Integer.parseInt(arguments[1]));
            try (OffloadRuntime runtime = Offload.open(Map.of("OFFLOAD_DEVICE", "opencl", "OFFLOAD_CACHE_SIZE", "0"))) {
                assertThat(batch.mistakesOn(runtime)).isEmpty();
            }
        }
    }

    static IntStream firstSeeds() {
        return RandomBatch.firstSeeds(RandomBatch.SIZE);
    }

    @Test
    void guardsLetTheSameItemsPassAsOnTheJvm() throws Exception {
        assertSucceeds(GuardsChild.class.getName());
    }

    @ParameterizedTest
    @MethodSource("firstSeeds")
    void randomKernelsAgreeWithAPlainLoop(int firstSeed) throws Exception {
        assertSucceeds(RandomChild.class.getName(), folder.toString(), String.valueOf(firstSeed));
    }

    private void assertSucceeds(String... arguments) throws Exception {
        Path vendors = Files.createDirectory(folder.resolve("vendors"));
        Child.run(Child.java(folder, Target.withIntelsDriver(vendors), arguments))
                .succeeded();
    }
}
