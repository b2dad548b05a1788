package org.joffload.tests.programs;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Comparator;
import java.util.stream.IntStream;
import org.joffload.Grid;
import org.joffload.Kernel;
import org.joffload.Program;

/** Sorts, and what they are built from. */
final class Sorts {
    private Sorts() {}

    static void scan(Program program) {
        int n = 3001;
        int[] values = Data.ints(1, n, -100, 100);
        int[] expected = Arrays.copyOfRange(Data.offsets(values), 1, n + 1);
        int[] totals = new int[Math.ceilDiv(n, 96)];
        Kernel scanBlocks = program.kernel("prefix::scanBlocks");

        scanBlocks.run(Grid.of(n).block(96), values, totals, n);
        scanBlocks.run(Grid.ofBlocks(1).block(64), totals, null, totals.length);
        program.kernel("prefix::addTotals").run(Grid.of(n).block(96), values, totals, n);

        assertThat(values).isEqualTo(expected);
    }

    static void radixPass(Program program) {
        int n = 1001;
        int shift = 28;
        int[] keys = Data.ints(2, n, Integer.MIN_VALUE, Integer.MAX_VALUE);
        int[] counts = new int[16 * Math.ceilDiv(n, 128)];
        int[] sorted = new int[n];
        Grid grid = Grid.of(n).block(128);

        program.kernel("countDigits").run(grid, keys, n, shift, counts);
        program.kernel("scatter").run(grid, keys, sorted, n, shift, Data.offsets(counts));

        // Java's sort of objects is stable, as the pass must be.
        assertThat(sorted)
                .isEqualTo(IntStream.of(keys)
                        .boxed()
                        .sorted(Comparator.comparingInt(key -> key >>> shift))
                        .mapToInt(key -> key)
                        .toArray());
    }

    static void bitonic(Program program) {
        int rows = 3;
        int length = 101;
        float[] ascending = Data.floats(3, rows * length, -50, 50);
        float[] descending = ascending.clone();
        float[] expected = ascending.clone();
        Grid grid = Grid.ofBlocks(rows).block(128).sharedBytes(128 * Float.BYTES);

        program.kernel("sortRows").run(grid, ascending, length, 0);
        program.kernel("sortRows").run(grid, descending, length, 1);

        for (int start = 0; start < expected.length; start += length) {
            Arrays.sort(expected, start, start + length);
            for (int i = 0; i < length; i++) {
                assertThat(descending[start + i]).isEqualTo(expected[start + length - 1 - i]);
            }
        }
        assertThat(ascending).isEqualTo(expected);
    }

    static void compaction(Program program) {
        int[] values = Data.ints(4, 2021, 1, 100_000);
        int[] kept = new int[values.length];
        int[] count = {0};

        // One value in 19 leaves some warps with nothing to keep.
        program.kernel("compact<MultipleOf>")
                .run(Grid.ofBlocks(3).block(64), values, values.length, kept, count, Data.struct(19));

        assertThat(Arrays.copyOf(kept, count[0]))
                .containsExactlyInAnyOrder(
                        IntStream.of(values).filter(value -> value % 19 == 0).toArray());
    }
}
