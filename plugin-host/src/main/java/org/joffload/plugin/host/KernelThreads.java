package org.joffload.plugin.host;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Threads whose stacks are large enough for kernels. */
final class KernelThreads {
    static final long STACK_BYTES = 16 << 20;

    private static final long IDLE_SECONDS = 5;

    private KernelThreads() {}

    /** The threads start on demand and end when idle. */
    static ExecutorService pool(String name, int count) {
        ThreadPoolExecutor pool = new ThreadPoolExecutor(
                count,
                count,
                IDLE_SECONDS,
                TimeUnit.SECONDS,
                new LinkedBlockingQueue<>(),
                task -> newThread(name, task));
        pool.allowCoreThreadTimeOut(true);
        return pool;
    }

    private static Thread newThread(String name, Runnable task) {
        Thread thread = new Thread(null, task, name, STACK_BYTES, false);
        thread.setDaemon(true);
        return thread;
    }
}
