package org.joffload.plugin.opencl;

import java.util.function.BooleanSupplier;
import java.util.function.IntSupplier;
import java.util.function.LongSupplier;

/**
 * How one queue's waits go. A thread that sleeps in the driver can take longer to wake than brief work takes, so while
 * waits are brief it polls first. After a long one, or behind many commands, it sleeps at once and leaves its core to a
 * CPU driver. It also sleeps on a busy machine, where a poller loses its core for whole time slices.
 */
final class Patience {
    static final long BRIEF_NANOS = 200_000;
    static final int FEW_COMMANDS = 8;
    // A lost time slice stops the polling for this many times as long, so that such losses stay a small share.
    private static final int PAUSE_PER_LOSS = 30;
    private static final long LONGEST_PAUSE_NANOS = 200_000_000;

    private final LongSupplier clock;
    private volatile boolean lastWasBrief = true;
    private volatile long endOfPause;

    Patience(LongSupplier clock) {
        this.clock = clock;
        endOfPause = clock.getAsLong();
    }

    /** Returns what the blocking call does, which is made in any case. */
    int await(long commands, BooleanSupplier hasEnded, IntSupplier block) {
        if (commands > FEW_COMMANDS) {
            return block.getAsInt();
        }
        long start = clock.getAsLong();
        if (lastWasBrief && start - endOfPause >= 0) {
            poll(hasEnded, start);
        }
        int status = block.getAsInt();
        lastWasBrief = clock.getAsLong() - start < BRIEF_NANOS;
        return status;
    }

    @SuppressWarnings("ThreadPriorityCheck")
    private void poll(BooleanSupplier hasEnded, long start) {
        long now = start;
        while (now - start < BRIEF_NANOS && !hasEnded.getAsBoolean()) {
            // A CPU driver's thread may be waiting for this very core.
            Thread.yield();
            long before = now;
            now = clock.getAsLong();
            if (now - before > BRIEF_NANOS) {
                endOfPause = now + Math.min((now - before) * PAUSE_PER_LOSS, LONGEST_PAUSE_NANOS);
            }
        }
    }
}
