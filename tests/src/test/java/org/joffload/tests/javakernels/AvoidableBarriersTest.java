package org.joffload.tests.javakernels;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import java.util.List;
import java.util.stream.IntStream;
import org.joffload.Grid;
import org.joffload.KernelFaultException;
import org.joffload.KernelImage;
import org.joffload.Offload;
import org.joffload.OffloadRuntime;
import org.joffload.Program;
import org.joffload.WorkItem;
import org.joffload.conformance.PlainRun;
import org.joffload.tests.support.Target;
import org.junit.jupiter.api.Test;

/** After a barrier that a branch can avoid, PoCL 3 would have all items take the first one's branches. */
final class AvoidableBarriersTest {
    private static final Grid GRID = Grid.of(16).block(8);

    static final class Kernels {
        private Kernels() {}

        static void checksInALoop(WorkItem item, int[] in, int[] out) {
            int x = item.globalX();
            int sum = 0;
            for (int round = 0; round < 2; round++) {
                sum += in[in[x]];
                item.barrier();
            }
            if (item.localX() > 2) {
                out[in[x]] = sum;
            }
        }

        static void checksBetweenBarriers(WorkItem item, int[] in, int[] out) {
            int x = item.globalX();
            int first = in[in[x]];
            item.barrier();
            int second = in[first];
            item.barrier();
            if (item.localX() < 5) {
                out[second] = first + 1;
            }
        }

        static void returnsFromALoop(WorkItem item, int[] in, int[] out) {
            for (int round = 0; round < in[2]; round++) {
                item.barrier();
                if (in[round] == item.blockX() - 1) {
                    return;
                }
            }
            if (item.localX() < 5) {
                out[item.globalX()] = 7;
            }
        }
    }

    @Test
    void eachItemTakesItsOwnBranchesAndKeepsItsChecks() {
        int[] in = IntStream.range(0, 16).toArray();
        try (OffloadRuntime runtime = Offload.open(Target.POCL.settings());
                Program program = runtime.load(KernelImage.java(Kernels.class))) {
            for (String name : List.of("checksInALoop", "checksBetweenBarriers", "returnsFromALoop")) {
                int[] expected = new int[in.length];
                int[] actual = new int[in.length];
                assertThat(PlainRun.of(Kernels.class, name, GRID, in, expected)).isEmpty();

                program.kernel(name).run(GRID, in, actual);

                assertThat(actual).as(name).isEqualTo(expected);
            }
            assertThatExceptionOfType(KernelFaultException.class)
                    .isThrownBy(() -> program.kernel("checksInALoop").run(GRID, in, new int[15]))
                    .withMessageContaining("Index 15 out of bounds for length 15");
        }
    }
}
