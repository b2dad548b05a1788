package org.joffload.tests.host;

import org.joffload.KernelImage;
import org.joffload.WorkItem;

/** Kernels for the tests of the application's own memory. */
final class SegmentKernels {
    static final KernelImage IMAGE = KernelImage.java(SegmentKernels.class);

    private SegmentKernels() {}

    static void ends(WorkItem item, int[] in, int[] out) {
        out[0] = in[0];
        out[1] = in[in.length - 1];
    }

    static void sumOfFirsts(WorkItem item, int[] one, int[] other, int[] out) {
        out[0] = one[0] + other[0];
    }

    static void increment(WorkItem item, int[] values) {
        values[item.globalX()]++;
    }

    static void writeThenRead(WorkItem item, int[] written, int[] in, int[] out) {
        written[0] = 7;
        out[0] = in[0];
    }

    /** Says that it has started, and runs until it is told to stop. */
    static void readUntilStopped(WorkItem item, int[] in, int[] startedAndStop) {
        var _ = item.atomicAdd(startedAndStop, 0, 1);
        while (item.atomicAdd(startedAndStop, 1, 0) == 0) {}
        startedAndStop[0] = in[0];
    }
}
