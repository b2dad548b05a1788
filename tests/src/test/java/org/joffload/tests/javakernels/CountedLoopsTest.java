package org.joffload.tests.javakernels;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import java.lang.reflect.Method;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.joffload.Grid;
import org.joffload.KernelImage;
import org.joffload.Offload;
import org.joffload.OffloadRuntime;
import org.joffload.Program;
import org.joffload.WorkItem;
import org.joffload.tests.support.Target;
import org.junit.jupiter.api.Test;

/** A loop whose range is checked once must fault just where Java does. */
final class CountedLoopsTest {
    private static final int SHORTER = 6;
    private static final int LONGER = 9;
    private static final List<Integer> ENDS =
            List.of(Integer.MIN_VALUE, -1, 0, 2, SHORTER - 1, SHORTER, SHORTER + 1, LONGER, LONGER + 1);

    // A single item never runs in lanes.
    private static final Grid ONE = Grid.of(1);

    static final class Sum {
        private Sum() {}

        static void sum(WorkItem item, int[] range, int[] shorter, int[] longer) {
            int sum = 0;
            for (int k = range[0]; k < range[1]; k++) {
                sum += longer[k] * shorter[k];
            }
            range[0] = sum;
        }
    }

    static final class Loops {
        private Loops() {}

        static void leavesEarly(WorkItem item, int[] range, int[] shorter, int[] longer) {
            int k = range[0];
            for (int end = range[1]; k < end; k++) {
                if (longer[k] == 3) {
                    continue;
                }
                if (longer[k] == SHORTER) {
                    break;
                }
                shorter[k] += k;
            }
            range[0] = k;
        }

        static void twoInARow(WorkItem item, int[] range, int[] shorter, int[] longer) {
            int k = range[0];
            int middle = range[1];
            for (; k < middle; k++) {
                shorter[k]++;
            }
            for (; k < longer.length; k++) {
                longer[k]--;
            }
        }

        static void nested(WorkItem item, int[] range, int[] shorter, int[] longer) {
            int end = range[1];
            for (int i = range[0]; i < end; i++) {
                longer[i]++;
                for (int k = 0; k < i; k++) {
                    shorter[k] += longer[k];
                }
            }
        }

        static void takesItsLimit(WorkItem item, int[] range, int[] shorter, int[] longer) {
            for (int k = range[0]; k <= range[1]; k++) {
                shorter[k]++;
            }
        }

        static void storesItsLimit(WorkItem item, int[] range, int[] shorter, int[] longer) {
            for (int k = range[0]; k < range[1]; k++) {
                range[1] += shorter[k] % 2;
            }
        }

        static void raisesItsLimit(WorkItem item, int[] range, int[] shorter, int[] longer) {
            int end = range[1];
            for (int k = range[0]; k < end; k++) {
                end += shorter[k] % 2;
            }
            range[0] = end;
        }

        static void raisesItsLimitInTheTest(WorkItem item, int[] range, int[] shorter, int[] longer) {
            int end = range[1];
            for (int k = range[0]; k < ++end; k++) {
                shorter[k]++;
            }
        }

        static void stepsBeforeItsAccess(WorkItem item, int[] range, int[] shorter, int[] longer) {
            int end = range[1];
            for (int k = range[0]; k < end; ) {
                k++;
                shorter[k]++;
            }
        }

        static void stepsBack(WorkItem item, int[] range, int[] shorter, int[] longer) {
            int end = range[1];
            for (int k = range[0]; k < end; k++) {
                if (shorter[k]++ == 2) {
                    k -= 4;
                }
            }
        }

        static void changesItsArray(WorkItem item, int[] range, int[] shorter, int[] longer) {
            int[] array = longer;
            int end = range[1];
            for (int k = range[0]; k < end; k++) {
                array[k]++;
                array = shorter;
            }
        }
    }

    @Test
    void aPlainLoopGetsACopyWithoutItsCountersChecks() {
        List<String> lines = HostLanesTest.sourceOf(Sum.class).lines().toList();
        long reads =
                lines.stream().filter(line -> line.matches(".*_shorter\\[.*")).count();
        long checks = lines.stream()
                .filter(line -> line.matches(".*_shorter_length.*goto fault.*"))
                .count();
        assertThat(checks).isPositive().isLessThan(reads);
    }

    @Test
    void everyRangeGivesJavasResultOrFault() {
        try (OffloadRuntime runtime = Offload.open(Target.GCC.settings())) {
            for (Class<?> kernels : List.of(Sum.class, Loops.class)) {
                Program program = runtime.load(KernelImage.java(kernels));
                Stream.of(kernels.getDeclaredMethods())
                        .filter(method -> !method.isSynthetic())
                        .map(Method::getName)
                        .forEach(name -> assertAgrees(kernels, program, name));
            }
        }
    }

    private static void assertAgrees(Class<?> kernels, Program program, String name) {
        for (int start : ENDS) {
            for (int end : ENDS) {
                Object[] arguments = {
                    new int[] {start, end},
                    IntStream.range(0, SHORTER).toArray(),
                    IntStream.range(0, LONGER).toArray()
                };

                assertThatCode(() -> Oracle.compare(kernels, program, name, ONE, arguments))
                        .as("%s from %d to %d", name, start, end)
                        .doesNotThrowAnyException();
            }
        }
    }
}
