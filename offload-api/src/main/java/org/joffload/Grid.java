package org.joffload;

import java.util.Optional;

/**
 * The work items of a launch, in one to three dimensions. Immutable.
 *
 * <p>With {@link #block(int)} the grid is rounded up to whole blocks. Without it the runtime picks a block: OpenCL C
 * and Java kernels then run exactly the items asked for, and CUDA kernels run whole blocks. An empty grid does nothing.
 */
public sealed interface Grid permits GridValue {
    /** Returns a grid of work items. */
    static Grid of(long x) {
        return GridValue.of(1, new Extent(x, 1, 1), false);
    }

    /** Returns a grid of work items. */
    static Grid of(long x, long y) {
        return GridValue.of(2, new Extent(x, y, 1), false);
    }

    /** Returns a grid of work items. */
    static Grid of(long x, long y, long z) {
        return GridValue.of(3, new Extent(x, y, z), false);
    }

    /** Like {@link #of(long)}, for languages that do not widen an {@code int}, such as Kotlin. */
    static Grid of(int x) {
        return of((long) x);
    }

    /** Like {@link #of(long, long)}, for languages that do not widen an {@code int}, such as Kotlin. */
    static Grid of(int x, int y) {
        return of((long) x, (long) y);
    }

    /** Like {@link #of(long, long, long)}, for languages that do not widen an {@code int}, such as Kotlin. */
    static Grid of(int x, int y, int z) {
        return of((long) x, (long) y, (long) z);
    }

    /** Returns a grid of blocks, as CUDA counts. It needs {@link #block(int)}. */
    static Grid ofBlocks(long x) {
        return GridValue.of(1, new Extent(x, 1, 1), true);
    }

    /** Returns a grid of blocks, as CUDA counts. It needs {@link #block(int, int)}. */
    static Grid ofBlocks(long x, long y) {
        return GridValue.of(2, new Extent(x, y, 1), true);
    }

    /** Returns a grid of blocks, as CUDA counts. It needs {@link #block(int, int, int)}. */
    static Grid ofBlocks(long x, long y, long z) {
        return GridValue.of(3, new Extent(x, y, z), true);
    }

    /** Like {@link #ofBlocks(long)}, for languages that do not widen an {@code int}, such as Kotlin. */
    static Grid ofBlocks(int x) {
        return ofBlocks((long) x);
    }

    /** Like {@link #ofBlocks(long, long)}, for languages that do not widen an {@code int}, such as Kotlin. */
    static Grid ofBlocks(int x, int y) {
        return ofBlocks((long) x, (long) y);
    }

    /** Like {@link #ofBlocks(long, long, long)}, for languages that do not widen an {@code int}, such as Kotlin. */
    static Grid ofBlocks(int x, int y, int z) {
        return ofBlocks((long) x, (long) y, (long) z);
    }

    /** Returns this grid with the given block size. */
    Grid block(int x);

    /** Returns this grid with the given block size. */
    Grid block(int x, int y);

    /** Returns this grid with the given block size. */
    Grid block(int x, int y, int z);

    /** Returns the block size, if one was given. */
    Optional<Extent> block();

    /** Returns this grid with that much {@code extern __shared__} memory for each block. */
    Grid sharedBytes(int bytes);

    /** Returns the {@code extern __shared__} memory of each block. */
    int sharedBytes();

    /** Returns the number of axes that the grid or its block names. */
    int dimensions();

    /** Returns the size in work items, or in blocks if {@link #countsBlocks()}. */
    Extent size();

    /** Returns whether this grid came from {@code ofBlocks}. */
    boolean countsBlocks();
}
