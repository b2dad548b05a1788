package org.joffload.loader.support;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** The runtime's own threads, none of which keeps the JVM alive. */
public final class Threads {
    private static final long IDLE_SECONDS = 5;

    private Threads() {}

    /** Its threads keep none of the caller's thread-local values alive. */
    public static Thread.Builder.OfPlatform daemon(String name) {
        return Thread.ofPlatform().name(name).daemon().inheritInheritableThreadLocals(false);
    }

    /** Runs tasks one after another, on a thread that ends when idle. Tasks that come after a shutdown are dropped. */
    public static ExecutorService serial(String name) {
        return pool(name, 1);
    }

    /** Like {@link #serial}, on several threads. */
    public static ExecutorService pool(String name, int count) {
        ThreadPoolExecutor executor = new ThreadPoolExecutor(
                count,
                count,
                IDLE_SECONDS,
                TimeUnit.SECONDS,
                new LinkedBlockingQueue<>(),
                daemon(name).factory(),
                new ThreadPoolExecutor.DiscardPolicy());
        executor.allowCoreThreadTimeOut(true);
        return executor;
    }

    /** Runs an action here, or for a virtual thread, which is parked meanwhile, on a platform thread. */
    public static void runOnPlatformThread(String name, Runnable action) {
        if (Thread.currentThread().isVirtual()) {
            var _ = Futures.join(CompletableFuture.runAsync(
                            action, Thread.ofPlatform().name(name).daemon()::start)
                    .thenApply(_ -> true));
        } else {
            action.run();
        }
    }
}
