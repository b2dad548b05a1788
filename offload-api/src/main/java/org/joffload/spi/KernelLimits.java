package org.joffload.spi;

import java.util.Optional;
import org.joffload.Extent;

/**
 * What a kernel can take on a device.
 *
 * @param maxBlockThreads the most work items in a block
 * @param preferredBlockThreads the size of the block that is picked when the user gives none; 0 leaves that to the
 *     driver, which then runs exactly the items asked for
 * @param requiredBlock the only block that the kernel accepts, if it names one
 * @param staticSharedBytes the shared memory that it declares with a fixed size
 * @param takesSharedBytes whether its language has {@code extern __shared__} memory
 */
public record KernelLimits(
        int maxBlockThreads,
        int preferredBlockThreads,
        Optional<Extent> requiredBlock,
        long staticSharedBytes,
        boolean takesSharedBytes) {}
