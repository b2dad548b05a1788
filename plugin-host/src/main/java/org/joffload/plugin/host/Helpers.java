package org.joffload.plugin.host;

import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/**
 * The threads that join launches. A launch's own thread starts on its blocks at once, and helpers come as they are free,
 * so one queue's long kernel cannot stop another queue.
 *
 * <p>Waking a thread costs more than a brief launch takes. So a helper looks out for the next launch for a moment before
 * it sleeps, and a launch that is expected to be brief calls nobody. In case that is wrong, a lookout checks on such
 * launches every millisecond, for as long as they keep coming. When no kernel runs, no thread does.
 */
final class Helpers {
    private static final long SPIN_NANOS = 100_000;
    private static final long TICK_NANOS = 1_000_000;
    private static final int QUIET_TICKS = 20;

    private final int limit;
    private final ExecutorService threads;
    private final ExecutorService lookout = KernelThreads.pool("joffload-host-lookout", 1);
    private final OpenShares running = new OpenShares();
    private final AtomicInteger awake = new AtomicInteger();
    private final AtomicInteger helping = new AtomicInteger();
    private final AtomicBoolean isLookingOut = new AtomicBoolean();
    private volatile boolean sawLaunch;

    Helpers(int limit) {
        this.limit = limit;
        threads = KernelThreads.pool("joffload-host-worker", Math.max(1, limit));
    }

    /** Opens a launch to helpers, until {@link #withdraw}. */
    void offer(Share share, boolean looksBrief) {
        running.add(share);
        if (!looksBrief) {
            call(share);
            return;
        }
        if (!sawLaunch) {
            sawLaunch = true;
        }
        if (!isLookingOut.get() && !isLookingOut.getAndSet(true)) {
            lookout.execute(this::lookOut);
        }
    }

    void withdraw(Share share) {
        running.remove(share);
    }

    void close() {
        lookout.close();
        threads.close();
    }

    private void call(Share share) {
        share.askForHelp();
        int wanted = Math.min(limit, helping.get() + share.maxHelpers());
        while (tryWake(wanted)) {
            threads.execute(this::patrol);
        }
    }

    private boolean tryWake(int most) {
        return awake.get() < most && awake.getAndUpdate(count -> count < most ? count + 1 : count) < most;
    }

    private void patrol() {
        do {
            try {
                helpWhileLaunchesCome();
            } finally {
                awake.decrementAndGet();
            }
            // A launch may have counted on this thread just before it left.
        } while (running.inNeed() != null && tryWake(limit));
    }

    private void helpWhileLaunchesCome() {
        long idleSince = System.nanoTime();
        while (System.nanoTime() - idleSince < SPIN_NANOS) {
            Share share = running.inNeed();
            if (share == null) {
                Thread.onSpinWait();
                continue;
            }
            helping.incrementAndGet();
            try {
                share.help();
            } finally {
                helping.decrementAndGet();
            }
            idleSince = System.nanoTime();
        }
    }

    private void lookOut() {
        do {
            checkWhileLaunchesCome();
            isLookingOut.set(false);
        } while (sawLaunch && !lookout.isShutdown() && !isLookingOut.getAndSet(true));
    }

    private void checkWhileLaunchesCome() {
        for (int quiet = 0; quiet < QUIET_TICKS && !lookout.isShutdown(); quiet++) {
            if (sawLaunch) {
                sawLaunch = false;
                quiet = 0;
            }
            List<Share> before = running.toList();
            LockSupport.parkNanos(TICK_NANOS);
            for (Share share : before) {
                if (!share.hasAsked() && running.contains(share)) {
                    call(share);
                }
            }
        }
    }
}
