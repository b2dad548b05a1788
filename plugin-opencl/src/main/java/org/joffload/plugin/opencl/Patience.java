package org.joffload.plugin.opencl;

import java.util.function.BooleanSupplier;
import java.util.function.IntSupplier;
import java.util.function.LongSupplier;

/**
 * How one queue's waits go. A thread that sleeps in the driver can take longer to wake than brief work takes, so while
 * waits are brief it polls first. After a long one, or behind many commands, it sleeps at once and leaves its core to a
 * CPU driver.
 */
final class Patience {
    static final long BRIEF_NANOS = 200_000;
    static final int FEW_COMMANDS = 8;

    private final LongSupplier clock;
    private volatile boolean lastWasBrief = true;

    Patience(LongSupplier clock) {
        this.clock = clock;
    }

    /** Returns what the blocking call does, which is made in any case. */
    @SuppressWarnings("ThreadPriorityCheck")
    int await(long commands, BooleanSupplier hasEnded, IntSupplier block) {
        if (commands > FEW_COMMANDS) {
            return block.getAsInt();
        }
        long start = clock.getAsLong();
        while (lastWasBrief && !hasEnded.getAsBoolean() && isBriefSince(start)) {
            // A CPU driver's thread may be waiting for this very core.
            Thread.yield();
        }
        int status = block.getAsInt();
        lastWasBrief = isBriefSince(start);
        return status;
    }

    private boolean isBriefSince(long start) {
        return clock.getAsLong() - start < BRIEF_NANOS;
    }
}
