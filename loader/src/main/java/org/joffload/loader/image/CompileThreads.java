package org.joffload.loader.image;

import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.joffload.loader.support.CallGate;
import org.joffload.loader.support.Futures;
import org.joffload.loader.support.Threads;
import org.joffload.spi.Image;

/**
 * Runs each compile on a thread of its own, where it neither pins a virtual thread nor sees the caller's interrupt. An
 * interrupt of that thread means that the runtime is closing, and makes a compiler stop its process.
 */
final class CompileThreads {
    // A compiler that has to run in this process recurses deeply on long expressions.
    private static final long STACK_BYTES = 256L << 20;

    private final Set<Thread> running = ConcurrentHashMap.newKeySet();
    private volatile boolean cancelled;

    Image run(Supplier<Image> compile) {
        Thread.Builder thread = Threads.daemon("joffload-compile").stackSize(STACK_BYTES);
        return Futures.join(CompletableFuture.supplyAsync(() -> unlessCancelled(compile), thread::start));
    }

    void cancelAll() {
        cancelled = true;
        running.forEach(Thread::interrupt);
    }

    /** What a compile gives after an interrupt may be incomplete, so it must not reach the cache. */
    private Image unlessCancelled(Supplier<Image> compile) {
        running.add(Thread.currentThread());
        try {
            checkNotCancelled();
            Image image = compile.get();
            checkNotCancelled();
            return image;
        } catch (RuntimeException e) {
            checkNotCancelled();
            throw e;
        } finally {
            running.remove(Thread.currentThread());
        }
    }

    private void checkNotCancelled() {
        if (cancelled) {
            throw CallGate.closed();
        }
    }
}
