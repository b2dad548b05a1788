package org.joffload.tests.programs;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.joffload.Grid;
import org.joffload.Program;

/** Programs that bring many values down to a few. */
final class Reductions {
    private Reductions() {}

    static void histogram(Program program) {
        byte[] bytes = Data.bytes(1, 10_007);
        int[] bins = new int[256];

        program.kernel("histogram256").run(Grid.ofBlocks(5).block(96), bytes, bytes.length, bins);

        int[] expected = new int[256];
        for (byte each : bytes) {
            expected[Byte.toUnsignedInt(each)]++;
        }
        assertThat(bins).isEqualTo(expected);
    }

    static void volatileLastWarp(Program program) {
        int n = 2500;
        int[] values = Data.ints(2, n, -1000, 1000);
        int[] unrolled = new int[3];
        int[] inline = new int[Math.ceilDiv(n, 256)];

        program.kernel("sumUnrolled<128>").run(Grid.ofBlocks(3).block(128), values, unrolled, n);
        program.kernel("sumInline").run(Grid.of(n).block(256).sharedBytes(256 * Integer.BYTES), values, inline, n);

        assertThat(List.of(IntStream.of(unrolled).sum(), IntStream.of(inline).sum()))
                .containsOnly(IntStream.of(values).sum());
    }

    static void groups(Program program) {
        int rows = 43;
        int columns = 29;
        int[] values = Data.ints(3, rows * columns, -1_000_000_000, Integer.MAX_VALUE);
        long[] sum = {0};
        int[] largest = {Integer.MIN_VALUE};
        long[] sums = new long[rows];

        program.kernel("sumAndMax").run(Grid.ofBlocks(3).block(96), values, values.length, sum, largest);
        program.kernel("rowSums").run(Grid.of(rows * 8L).block(64), values, rows, columns, sums);

        assertThat(sum).containsExactly(IntStream.of(values).asLongStream().sum());
        assertThat(largest).containsExactly(IntStream.of(values).max().orElseThrow());
        assertThat(sums)
                .isEqualTo(IntStream.range(0, rows)
                        .mapToLong(r -> Arrays.stream(values, r * columns, (r + 1) * columns)
                                .asLongStream()
                                .sum())
                        .toArray());
    }
}
