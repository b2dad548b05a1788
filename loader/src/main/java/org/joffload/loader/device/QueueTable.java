package org.joffload.loader.device;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.LongFunction;

/**
 * The open queues of a runtime, each with one of 63 bits by which a {@link Resource} remembers it. Queues may share a
 * bit; that costs a needless wait, never a missed one.
 */
final class QueueTable {
    private static final int BITS = 63;

    private final List<QueueCore> open = new CopyOnWriteArrayList<>();
    private int nextBit;

    synchronized QueueCore add(LongFunction<QueueCore> withBit) {
        long taken = 0;
        for (QueueCore queue : open) {
            taken |= queue.bit();
        }
        for (int tried = 0; tried < BITS && (taken & (1L << nextBit)) != 0; tried++) {
            nextBit = (nextBit + 1) % BITS;
        }
        QueueCore queue = withBit.apply(1L << nextBit);
        nextBit = (nextBit + 1) % BITS;
        open.add(queue);
        return queue;
    }

    void remove(QueueCore queue) {
        open.remove(queue);
    }

    List<QueueCore> all() {
        return open;
    }

    /** Returns the end of the work so far on each queue that has one of the bits and is not settled. */
    List<Fence> fences(long bits) {
        List<Fence> fences = List.of();
        if (bits == 0) {
            return fences;
        }
        for (QueueCore queue : open) {
            if ((queue.bit() & bits) != 0 && !queue.isSettled()) {
                if (fences.isEmpty()) {
                    fences = new ArrayList<>();
                }
                fences.add(queue.fence());
            }
        }
        return fences;
    }
}
