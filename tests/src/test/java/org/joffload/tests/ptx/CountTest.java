package org.joffload.tests.ptx;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import org.joffload.Grid;
import org.joffload.KernelImage;
import org.joffload.tests.gpu.GpuTest;
import org.joffload.tests.support.Simulator.Counts;
import org.joffload.tests.support.Simulator.Traffic;
import org.junit.jupiter.api.Test;

/** The executor's counts, for code that is short enough to count by eye. */
final class CountTest extends GpuTest {
    private static final Traffic NONE = new Traffic(0, 0);

    /** The kernel has two instructions before the body, which finds its thread in %t, and one after. */
    private Counts countsOf(Grid grid, String body) {
        String code = """
                .version 8.0
                .target sm_75
                .address_size 64
                .visible .entry counted(.param .u64 data) {
                    .reg .b32 %t, %r;
                    .reg .b64 %data, %d;
                    .reg .pred %p;
                    ld.param.u64 %data, [data];
                    mov.u32 %t, %tid.x;
                    BODY
                    ret;
                }
                """.replace("BODY", body);
        var _ = simulator.takeKernelCounts();
        device.load(KernelImage.bytes(code.getBytes(UTF_8))).kernel("counted").run(grid, new long[256]);
        return simulator.takeKernelCounts().get("counted");
    }

    @Test
    void anInstructionCountsOnceForAWarpAndAnAtomicOnceForAThread() {
        Counts counts = countsOf(Grid.ofBlocks(3).block(40), """
                cvt.rn.f64.u32 %d, %t;
                mov.f64 %d, %d;
                add.f64 %d, %d, %d;
                add.f32 %r, 1.0, 1.0;
                setp.lt.u32 %p, %t, 5;
                @%p red.add.u32 [%data], 1;
                """);

        assertThat(counts).isEqualTo(new Counts(1, 6, 6 * 9, 6 * 2, 3 * 5, NONE, NONE));
    }

    @Test
    void bytesCountForEachThreadAndASectorOnceForAWarp() {
        String body = """
                mul.wide.u32 %d, %t, STRIDE;
                add.u64 %d, %d, %data;
                ld.global.u32 %r, [%d];
                setp.lt.u32 %p, %t, 9;
                @%p st.u32 [%d], %r;
                """;
        Grid twoWarps = Grid.of(64).block(64);

        assertThat(countsOf(twoWarps, body.replace("STRIDE", "4")))
                .extracting(Counts::loaded, Counts::stored)
                .containsExactly(new Traffic(256, 8), new Traffic(36, 2));
        assertThat(countsOf(twoWarps, body.replace("STRIDE", "32")))
                .extracting(Counts::loaded, Counts::stored)
                .containsExactly(new Traffic(256, 64), new Traffic(36, 9));
        assertThat(countsOf(twoWarps, body.replace("STRIDE", "0")).loaded()).isEqualTo(new Traffic(256, 2));
    }

    @Test
    void aVectorCountsWholeAndSharedMemoryNotAtAll() {
        Counts counts = countsOf(Grid.of(1).block(1), """
                .shared .b32 cell;
                st.shared.u32 [cell], %t;
                ld.shared.u32 %r, [cell];
                ld.global.v2.u32 {%r, %t}, [%data];
                """);

        assertThat(counts).extracting(Counts::loaded, Counts::stored).containsExactly(new Traffic(8, 1), NONE);
    }

    @Test
    void aWarpThatDivergesRunsBothSidesAndWhatFollowsOnce() {
        // The side that comes last in the text leads back to the join.
        String body = """
                setp.lt.u32 %p, %t, LIMIT;
                @%p bra taken;
                add.u32 %r, %t, 1;
                join:
                add.u32 %r, %r, 1;
                ret;
                taken:
                add.u32 %r, %t, 2;
                add.u32 %r, %r, 2;
                bra join;
                """;
        Grid warp = Grid.of(32).block(32);

        assertThat(countsOf(warp, body.replace("LIMIT", "0")).instructions()).isEqualTo(4 + 1 + 2);
        assertThat(countsOf(warp, body.replace("LIMIT", "32")).instructions()).isEqualTo(4 + 3 + 2);
        assertThat(countsOf(warp, body.replace("LIMIT", "7")).instructions()).isEqualTo(4 + 1 + 3 + 2);
    }

    @Test
    void aLoopRunsForAsLongAsItsSlowestThreadAndItsThreadsGoRoundTogether() {
        Counts counts = countsOf(Grid.of(10).block(10), """
                again:
                setp.eq.u32 %p, %t, 0;
                @%p bra done;
                sub.u32 %t, %t, 1;
                setp.gt.u32 %p, %t, 100;
                @%p bra done;
                and.b32 %r, %t, 1;
                setp.eq.u32 %p, %r, 1;
                @%p bra again;
                bra again;
                done:
                """);

        // The last bra runs in each of the 9 rounds, since the thread that reaches 0 takes it.
        assertThat(counts.instructions()).isEqualTo(2 + 9 * 9 + 2 + 1);
    }
}
