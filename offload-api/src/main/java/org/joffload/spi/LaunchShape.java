package org.joffload.spi;

import java.util.Optional;
import org.joffload.Extent;

/**
 * The geometry of a launch, within the limits of its kernel and device.
 *
 * @param dimensions how many axes the user named
 * @param items the work items: a whole number of blocks
 * @param block the size of a block; absent only if {@link KernelLimits#preferredBlockThreads()} is 0
 * @param sharedBytes the {@code extern __shared__} memory of each block
 */
public record LaunchShape(int dimensions, Extent items, Optional<Extent> block, int sharedBytes) {}
