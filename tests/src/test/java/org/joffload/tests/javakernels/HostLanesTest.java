package org.joffload.tests.javakernels;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.joffload.Grid;
import org.joffload.KernelImage;
import org.joffload.Offload;
import org.joffload.OffloadRuntime;
import org.joffload.Program;
import org.joffload.WorkItem;
import org.joffload.conformance.PlainRun;
import org.joffload.javakernels.JavaFrontend;
import org.joffload.spi.Dialect;
import org.joffload.spi.Translation;
import org.joffload.tests.support.Target;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Which kernels the host runs several items at a time, and what the random kernels do not reach. */
final class HostLanesTest {
    static final class Uneven {
        private Uneven() {}

        static void collatz(WorkItem item, int count, int[] steps) {
            int i = item.globalX();
            if (i < count) {
                int taken = 0;
                for (int n = i + 1; n != 1; taken++) {
                    n = n % 2 == 0 ? n / 2 : 3 * n + 1;
                }
                steps[i] = taken;
            }
        }
    }

    static final class OneByOne {
        private OneByOne() {}

        static void locked(WorkItem item, int[] lock, int[] total) {
            int square = item.globalX() * item.globalX();
            while (item.atomicCompareAndExchange(lock, 0, 0, 1) != 0) {
                square = (square * 3 + 1) * (square * 5 + 2) * (square * 7 + 3) * (square * 9 + 4);
            }
            total[0] += square;
            item.atomicExchange(lock, 0, 0);
        }

        static void sumRows(WorkItem item, int[] starts, int[] columns, int[] values, int[] sums) {
            int row = item.globalX();
            int sum = 0;
            for (int k = starts[row]; k < starts[row + 1]; k++) {
                sum += values[columns[k]];
            }
            sums[row] = sum;
        }
    }

    /** Each has an index that is computed again after the barrier, from a value that nothing else reads there. */
    static final class Recomputed {
        private Recomputed() {}

        static void reverse(WorkItem item, int[] in, int[] between, int[] out) {
            int start = item.blockX() * item.blockSizeX();
            int i = start + item.localX();
            int opposite = start + item.blockSizeX() - 1 - item.localX();
            between[i] = 2 * in[i];
            item.barrier();
            out[i] = between[opposite];
        }

        // Lanes that are about to throw still need the count, so each lane has its own.
        static void counted(WorkItem item, int[] in, int[] between, int[] out) {
            int i = item.globalX();
            int value = in[i];
            int count = 0;
            for (int round = 0; round < item.blockX() + 2; round++) {
                value = value * value * 31 + value * 7 + round;
                if (value == -1) {
                    throw new IllegalStateException("at " + (in[i] > 0 ? count : -count));
                }
                count += 2;
            }
            int shift = 3 * count;
            int shifted = i + shift;
            between[i] = value * value * value;
            item.barrier();
            out[i] = shifted;
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"GCC", "JVM"})
    void whatAnIndexIsComputedFromOutlastsABarrier(Target target) {
        Grid grid = Grid.of(96).block(32);
        try (OffloadRuntime runtime = Offload.open(target.settings());
                Program program = runtime.load(KernelImage.java(Recomputed.class))) {
            for (String name : List.of("reverse", "counted")) {
                Object[] expected = {IntStream.range(0, 96).toArray(), new int[96], new int[96]};
                Object[] actual = PlainRun.copies(expected);
                assertThat(PlainRun.of(Recomputed.class, name, grid, expected)).isEmpty();
                program.kernel(name).run(grid, actual);
                PlainRun.assertSame(actual, expected);
            }
        }
    }

    @Test
    void aLoopOfUnevenLengthRunsInLanesButNotALockOrASparseRow() {
        assertThat(sourceOf(Uneven.class)).contains("lanes::");
        assertThat(sourceOf(OneByOne.class)).doesNotContain("lanes::");
    }

    @Test
    void rowsOfEveryLengthGiveJavasResult() {
        try (OffloadRuntime runtime = Offload.open(Target.GCC.settings());
                Program program = runtime.load(KernelImage.java(Uneven.class))) {
            IntStream.rangeClosed(1, 40).forEach(width -> {
                Grid grid = Grid.of(90).block(width);
                Object[] expected = {90 - width, new int[90]};
                Object[] actual = PlainRun.copies(expected);

                assertThat(PlainRun.of(Uneven.class, "collatz", grid, expected)).isEmpty();
                program.kernel("collatz").run(grid, actual);

                PlainRun.assertSame(actual, expected);
            });
        }
    }

    static String sourceOf(Class<?> kernels) {
        Translation translation =
                new JavaFrontend().translate(KernelImage.java(kernels).content(), Dialect.CPU);
        return ((Translation.ToSource) translation).source().text();
    }
}
