package org.joffload.plugin.host;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.ExecutorService;
import org.jspecify.annotations.Nullable;

/**
 * A queue's commands, which one thread at a time works through. That is the queue's own thread, or one that waits for
 * them anyway: waking a thread takes longer than a small kernel does.
 *
 * <p>A command throws only if the thread that waits runs out of stack. It then stays first, and the next thread goes on
 * where it stopped.
 */
final class Backlog {
    private final ExecutorService thread = KernelThreads.pool("joffload-host-queue", 1);
    private final Deque<Runnable> commands = new ArrayDeque<>();
    private @Nullable Thread runner;
    private boolean isThreadCalled;

    synchronized void add(Runnable command) {
        commands.add(command);
        callThread();
    }

    /** Adds a command for which {@link #helpUntil} is about to be called. */
    synchronized void addForHelper(Runnable command) {
        commands.add(command);
    }

    /** Runs commands until a marker is reached. Returns at once if another thread is at it, which then goes on. */
    @SuppressWarnings("ReferenceEquality")
    void helpUntil(HostMarker end) {
        Thread self = Thread.currentThread();
        try {
            for (Runnable command = firstBefore(end); command != null; command = next(end.isDone())) {
                command.run();
            }
        } catch (StackOverflowError e) {
            synchronized (this) {
                // Before any call, which could overflow again.
                runner = runner == self ? null : runner;
                callThread();
            }
            throw e;
        }
    }

    void close() {
        thread.shutdown();
    }

    private void runAll() {
        for (Runnable command = firstForThread(); command != null; command = next(false)) {
            command.run();
        }
    }

    private synchronized @Nullable Runnable firstBefore(HostMarker end) {
        return runner != null || end.isDone() ? null : first();
    }

    private synchronized @Nullable Runnable firstForThread() {
        isThreadCalled = false;
        return runner != null ? null : first();
    }

    private @Nullable Runnable first() {
        Runnable command = commands.peek();
        runner = command == null ? null : Thread.currentThread();
        return command;
    }

    private synchronized @Nullable Runnable next(boolean leaving) {
        commands.remove();
        if (leaving) {
            runner = null;
            callThread();
            return null;
        }
        return first();
    }

    private void callThread() {
        if (runner == null && !isThreadCalled && !commands.isEmpty()) {
            thread.execute(this::runAll);
            isThreadCalled = true;
        }
    }
}
