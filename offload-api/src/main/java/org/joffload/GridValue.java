package org.joffload;

import java.util.Optional;

record GridValue(int dimensions, Extent size, boolean countsBlocks, Optional<Extent> block, int sharedBytes)
        implements Grid {

    static Grid of(int dimensions, Extent size, boolean countsBlocks) {
        return new GridValue(dimensions, size, countsBlocks, Optional.empty(), 0);
    }

    @Override
    public Grid block(int x) {
        return withBlock(1, new Extent(x, 1, 1));
    }

    @Override
    public Grid block(int x, int y) {
        return withBlock(2, new Extent(x, y, 1));
    }

    @Override
    public Grid block(int x, int y, int z) {
        return withBlock(3, new Extent(x, y, z));
    }

    @Override
    public Grid sharedBytes(int bytes) {
        if (bytes < 0) {
            throw new IllegalArgumentException("shared memory cannot be negative: got " + bytes + " bytes");
        }
        return new GridValue(dimensions, size, countsBlocks, block, bytes);
    }

    private Grid withBlock(int blockDimensions, Extent threads) {
        if (threads.volume() == 0) {
            throw new IllegalArgumentException("a block cannot be empty: got " + threads);
        }
        int axes = Math.max(dimensions, blockDimensions);
        return new GridValue(axes, size, countsBlocks, Optional.of(threads), sharedBytes);
    }

    @Override
    public String toString() {
        return size
                + (countsBlocks ? " blocks" : " items")
                + block.map(threads -> " (block " + threads + ")").orElse("");
    }
}
