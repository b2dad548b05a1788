package org.joffload.tests.ptx;

import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.SplittableRandom;
import org.joffload.Argument;
import org.joffload.Grid;
import org.joffload.Kernel;

/**
 * A grid for a {@link RandomCudaKernel}, with its arguments.
 *
 * @param grid blocks of at most 128 threads, and at most 4 of them along each axis
 * @param gap how far the parameters {@code edge} and {@code top} are below 2^31 and 2^32
 */
record RandomLaunch(Grid grid, int gap) {
    /** The first two have rows that are long enough for groups of lanes, with some threads left over. */
    static final List<RandomLaunch> ALL = List.of(
            new RandomLaunch(Grid.ofBlocks(2).block(67), 21),
            new RandomLaunch(Grid.ofBlocks(2, 2).block(37, 2), 43),
            new RandomLaunch(Grid.ofBlocks(3, 1, 2).block(5, 3, 2), 3),
            new RandomLaunch(Grid.ofBlocks(2).block(1), 1));

    // A kernel may read so far into its input, or beyond its own element.
    private static final int MARGIN = 256;

    /** Returns the array that the kernel gets as both {@code out} and {@code alias}. */
    int[] run(Kernel kernel) {
        var block = grid.block().orElseThrow();
        int width = (int) (grid.size().x() * block.x());
        int rows = (int) (grid.size().volume() * block.volume() / width);
        int elements = rows * (3 * width + 1);
        SplittableRandom random = new SplittableRandom(gap);
        int[] in = random.ints(elements + MARGIN).toArray();
        int[] out = random.ints(elements).toArray();

        int n = 3 * width - width / 3 - 1;
        int zero = 0;
        int edge = Integer.MAX_VALUE - gap + 1;
        int top = -gap;
        float step = 1.5f;
        int spare = 11;
        Argument given = Argument.byValue(MemorySegment.ofArray(new int[] {4, 9}));
        kernel.run(grid, n, zero, edge, top, step, spare, in, out, out, given);
        return out;
    }
}
