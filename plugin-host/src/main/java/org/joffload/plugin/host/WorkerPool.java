package org.joffload.plugin.host;

import java.util.Queue;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Lends out the device's scratch memory, and keeps it for at most twice the device's threads. Nobody waits for it, since
 * one queue's long kernel must not stop another queue. What is borrowed beyond that is freed after its launch.
 */
final class WorkerPool {
    // Most launches find the one that the last left, with no lock.
    private final AtomicReference<@Nullable NativeWorker> spare = new AtomicReference<>();
    private final Queue<NativeWorker> idle;
    private final AtomicInteger generation = new AtomicInteger();

    WorkerPool(int threads) {
        idle = new ArrayBlockingQueue<>(2 * threads - 1);
    }

    NativeWorker take() {
        NativeWorker worker = takeIdle();
        return worker != null ? worker : new NativeWorker(generation.get());
    }

    void give(NativeWorker worker) {
        if (!spare.compareAndSet(null, worker) && !idle.offer(worker)) {
            worker.close();
        } else if (worker.generation() != generation.get()) {
            closeIdle();
        }
    }

    /** Frees all that a program may have left: at once, or when the launch that has it ends. */
    void renew() {
        generation.incrementAndGet();
        closeIdle();
    }

    private void closeIdle() {
        for (NativeWorker worker = idle.poll(); worker != null; worker = idle.poll()) {
            worker.close();
        }
        NativeWorker last = spare.getAndSet(null);
        if (last != null) {
            last.close();
        }
    }

    private @Nullable NativeWorker takeIdle() {
        NativeWorker worker = spare.getAndSet(null);
        return worker != null ? worker : idle.poll();
    }
}
