package org.joffload.loader.launch;

import static java.util.Objects.requireNonNull;

import org.joffload.Extent;
import org.joffload.Grid;
import org.joffload.spi.LaunchShape;
import org.jspecify.annotations.Nullable;

/**
 * A user's grid, as one kernel is launched over it.
 *
 * @param blocks its items in whole blocks, or null if there are none
 * @param shape what the plugin is given, which differs where one thread runs a whole block
 */
record LaunchPlan(
        Grid grid,
        long localBytes,
        @Nullable LaunchShape blocks,
        @Nullable LaunchShape shape) {
    boolean isEmpty() {
        return shape == null;
    }

    /** The plan is a translated kernel's, and is not empty. */
    Extent block() {
        return requireNonNull(blocks).block().orElseThrow();
    }

    /** A grid is rounded up only to blocks that the user named. The plan is not empty. */
    Extent itemsToRun() {
        return grid.block().isPresent() ? requireNonNull(blocks).items() : grid.size();
    }
}
