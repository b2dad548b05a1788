package org.joffload.plugin.host;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntConsumer;

/** One launch as its threads see it. Each runs the same work, which claims blocks until none is left. */
final class Share {
    private static final long SPIN_NANOS = 100_000;

    // Takes the number of the party: 0 for the owner, and then in the order of arrival.
    private final IntConsumer work;
    private final int maxParties;
    private final Thread owner = Thread.currentThread();
    // The owner is the first. At 0 the launch is over, and helpers that come too late are turned away.
    private final AtomicInteger parties = new AtomicInteger(1);
    private final AtomicInteger helpers = new AtomicInteger();
    private volatile boolean wantsHelp;
    private volatile boolean hasNoBlocksLeft;

    Share(IntConsumer work, int maxParties) {
        this.work = work;
        this.maxParties = maxParties;
    }

    int maxHelpers() {
        return maxParties - 1;
    }

    void askForHelp() {
        wantsHelp = true;
    }

    boolean hasAsked() {
        return wantsHelp;
    }

    int partiesInAll() {
        return 1 + helpers.get();
    }

    boolean needsHelper() {
        int present = parties.get();
        return wantsHelp && !hasNoBlocksLeft && present > 0 && present < maxParties;
    }

    void help() {
        if (parties.getAndUpdate(count -> count == 0 ? 0 : count + 1) == 0) {
            return;
        }
        try {
            work.accept(helpers.incrementAndGet());
        } finally {
            hasNoBlocksLeft = true;
            if (parties.decrementAndGet() == 0) {
                LockSupport.unpark(owner);
            }
        }
    }

    /** Returns when every block has run. */
    void runAsOwner() {
        try {
            work.accept(0);
        } finally {
            if (parties.decrementAndGet() > 0) {
                hasNoBlocksLeft = true;
                awaitHelpers();
            }
        }
    }

    /** They are on their last blocks, which often end sooner than a sleeping thread would wake. */
    private void awaitHelpers() {
        long start = System.nanoTime();
        boolean interrupted = false;
        while (parties.get() > 0) {
            if (System.nanoTime() - start < SPIN_NANOS) {
                Thread.onSpinWait();
            } else {
                LockSupport.park(this);
                interrupted |= Thread.interrupted();
            }
        }
        if (interrupted) {
            owner.interrupt();
        }
    }
}
