package org.joffload;

/**
 * The most that a device takes. A kernel may have lower limits of its own.
 *
 * @param maxBlockThreads work items in a block
 * @param maxBlock work items along each axis of a block
 * @param maxBlocks blocks along each axis of a grid
 * @param maxTotalBlocks blocks in a grid
 * @param maxAxisItems work items along one axis of a grid
 * @param maxSharedBytes shared (OpenCL: local) memory of a block
 * @param maxAllocationBytes the size of one buffer
 * @param sliceAlignment the offset of a slice that is passed to a kernel must be a multiple of this many bytes
 */
public record DeviceLimits(
        int maxBlockThreads,
        Extent maxBlock,
        Extent maxBlocks,
        long maxTotalBlocks,
        long maxAxisItems,
        long maxSharedBytes,
        long maxAllocationBytes,
        int sliceAlignment) {}
