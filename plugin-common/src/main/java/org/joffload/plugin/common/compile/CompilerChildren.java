package org.joffload.plugin.common.compile;

import java.io.IOException;
import java.time.Duration;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import org.joffload.OffloadException;
import org.joffload.plugin.common.SignalGuard;

/**
 * Runs a vendor's compiler in child JVMs, which are kept for a while. There its crashes and hangs, its signal handlers
 * and the libraries that it brings cannot reach the application. Where no child can start, it runs in this process.
 */
final class CompilerChildren implements AutoCloseable {
    private static final long IDLE_SECONDS = 20;

    /** A child, and a timer that ends it unless the timer is completed first. */
    private record Idle(CompilerChild child, CompletableFuture<Boolean> expired) {}

    private final UnaryOperator<List<byte[]>> task;
    private final Duration timeout;
    private final Semaphore permits =
            new Semaphore(Math.max(2, Runtime.getRuntime().availableProcessors()));
    private final Deque<Idle> idle = new ConcurrentLinkedDeque<>();
    private volatile boolean cannotStart;

    /** The task's class is public, has a public constructor, and uses only the JDK and its own nested classes. */
    CompilerChildren(UnaryOperator<List<byte[]>> task, Duration timeout) {
        this.task = task;
        this.timeout = timeout;
    }

    List<byte[]> run(String compiler, List<byte[]> request) {
        permits.acquireUninterruptibly();
        try {
            return takeIdle()
                    .or(() -> start(compiler))
                    .map(child -> runAndKeep(child, compiler, request))
                    .orElseGet(() -> SignalGuard.call(() -> task.apply(request)));
        } finally {
            permits.release();
        }
    }

    /** No compile is running. */
    @Override
    public void close() {
        for (Optional<CompilerChild> child = takeIdle(); child.isPresent(); child = takeIdle()) {
            child.get().close();
        }
    }

    private List<byte[]> runAndKeep(CompilerChild child, String compiler, List<byte[]> request) {
        List<byte[]> reply;
        try {
            reply = child.run(compiler, request, timeout);
        } catch (RuntimeException | Error e) {
            child.close();
            throw e;
        }
        Idle entry = new Idle(
                child, new CompletableFuture<Boolean>().completeOnTimeout(true, IDLE_SECONDS, TimeUnit.SECONDS));
        idle.push(entry);
        var _ = entry.expired().thenAccept(expired -> {
            if (expired && idle.remove(entry)) {
                Thread.ofPlatform().name("joffload-compiler-end").daemon().start(child::close);
            }
        });
        return reply;
    }

    private Optional<CompilerChild> takeIdle() {
        for (Idle entry = idle.poll(); entry != null; entry = idle.poll()) {
            entry.expired().complete(false);
            if (entry.child().isUsable()) {
                return Optional.of(entry.child());
            }
            entry.child().close();
        }
        return Optional.empty();
    }

    private Optional<CompilerChild> start(String compiler) {
        try {
            return cannotStart ? Optional.empty() : Optional.of(CompilerChild.start(task.getClass()));
        } catch (IOException | OffloadException e) {
            cannotStart = true;
            System.getLogger("org.joffload")
                    .log(
                            System.Logger.Level.WARNING,
                            compiler + " runs in this process, with no time limit, because no child JVM can start: "
                                    + e.getMessage());
            return Optional.empty();
        }
    }
}
