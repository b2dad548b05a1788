package org.joffload.tests.gpu;

import org.joffload.WorkItem;

/** A kernel whose check depends on its data, so that no analysis can remove it. */
final class CheckedKernels {
    private CheckedKernels() {}

    static void scatter(WorkItem item, int[] places, int[] counts) {
        item.atomicAdd(counts, places[item.globalX()], 1);
    }
}
