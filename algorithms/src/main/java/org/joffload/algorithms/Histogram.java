package org.joffload.algorithms;

import org.joffload.DeviceBuffer;
import org.joffload.WorkItem;

/** Counts indexes by their bins, and leaves out those whose bin does not exist. Each block counts by itself where it has room. */
record Histogram(Source<Integer> binOf, int length, Column<Integer> counts) {
    private static final int SHARED_BINS = 4096;
    private static final int SPAN = 8 * Tiles.SIZE;
    private static final int LOOPS_PER_CORE = 4;
    private static final int INTS_IN_CACHE_LINE = 16;

    void count(Job job) {
        job.fill(counts, 0);
        if (length == 0) {
            return;
        }
        int spans = Math.ceilDiv(length, SPAN);
        int bins = counts.length();
        if (job.isForCpu()) {
            // Each loop clears and adds a whole row of counts, which pays only if it has as many elements.
            int stride = (int) Math.min(Integer.MAX_VALUE, (long) bins + INTS_IN_CACHE_LINE);
            int loops = Math.clamp(Math.min(spans, length / stride), 1, LOOPS_PER_CORE * job.computeUnits());
            int span = Math.ceilDiv(length, loops);
            DeviceBuffer rows = job.scratch(Type.INT, loops * stride).buffer();
            job.launchLoops(
                    Math.ceilDiv(length, span), item -> inLoop(item, span, item.ints(rows), item.blockX() * stride));
        } else if (bins <= SHARED_BINS) {
            job.launchBlocks(spans, this::inSharedMemory);
        } else {
            job.launchBlocks(spans, item -> countAtomically(item, item.ints(counts.buffer())));
        }
    }

    private void inLoop(WorkItem item, int span, int[] rows, int row) {
        int bins = counts.length();
        for (int bin = 0; bin < bins; bin++) {
            rows[row + bin] = 0;
        }
        int start = item.blockX() * span;
        int count = Math.min(span, length - start);
        for (int index = 0; index < count; index++) {
            int bin = binOf.at(item, start + index);
            if (bin >= 0 && bin < bins) {
                rows[row + bin]++;
            }
        }
        for (int bin = 0; bin < bins; bin++) {
            add(item, bin, rows[row + bin]);
        }
    }

    private void inSharedMemory(WorkItem item) {
        int[] ofBlock = item.sharedInts(SHARED_BINS);
        countAtomically(item, ofBlock);
        item.barrier();
        for (int bin = item.localX(); bin < counts.length(); bin += Tiles.ITEMS) {
            add(item, bin, ofBlock[bin]);
        }
    }

    private void countAtomically(WorkItem item, int[] target) {
        int start = item.blockX() * SPAN;
        int count = Math.min(SPAN, length - start);
        for (int index = item.localX(); index < count; index += Tiles.ITEMS) {
            int bin = binOf.at(item, start + index);
            if (bin >= 0 && bin < counts.length()) {
                item.atomicAdd(target, bin, 1);
            }
        }
    }

    private void add(WorkItem item, int bin, int count) {
        if (count != 0) {
            item.atomicAdd(item.ints(counts.buffer()), bin, count);
        }
    }
}
