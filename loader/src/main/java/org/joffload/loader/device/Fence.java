package org.joffload.loader.device;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.joffload.spi.Marker;
import org.jspecify.annotations.Nullable;

/** A point on a {@link Timeline}. */
final class Fence {
    /** Who the fence is for. */
    enum Purpose {
        /** Bookkeeping. A fault before it goes to whoever next waits for the queue. */
        INTERNAL,
        /** A blocking call. A fault before it is that caller's alone. */
        CALL,
        /** A user's event: like {@link #INTERNAL}, but timed, and its marker is kept. */
        EVENT
    }

    private final Timeline timeline;
    private final Marker marker;
    private final Purpose purpose;
    private final Batch batch;
    private final CompletableFuture<Optional<Fault>> outcome = new CompletableFuture<>();
    // Null once the fence is passing.
    private @Nullable List<Runnable> actions = List.of();

    Fence(Timeline timeline, Marker marker, Purpose purpose, Batch batch) {
        this.batch = batch;
        this.timeline = timeline;
        this.marker = marker;
        this.purpose = purpose;
    }

    Marker marker() {
        return marker;
    }

    Purpose purpose() {
        return purpose;
    }

    /** Returns the work since the previous fence. */
    Batch batch() {
        return batch;
    }

    boolean hasPassed() {
        return outcome.isDone();
    }

    /** Asks the device, without waiting. */
    void poll() {
        if (!hasPassed()) {
            timeline.poll();
        }
    }

    /** Waits through interrupts. A virtual thread is parked. */
    void await() {
        if (Thread.currentThread().isVirtual()) {
            watch().join();
        } else {
            timeline.advanceTo(this);
        }
    }

    /** Waits, then throws a fault that no caller has been told of. */
    void awaitAndReport() {
        await();
        if (fault().isPresent()) {
            fault().get().reportOnce();
        }
    }

    /** Waits, then throws the fault of the work before it, whoever has been told. */
    void awaitSuccess() {
        await();
        if (fault().isPresent()) {
            fault().get().report();
        }
    }

    /** Has another thread do the waiting. */
    CompletableFuture<Optional<Fault>> watch() {
        poll();
        if (!hasPassed()) {
            timeline.inBackground(() -> timeline.advanceTo(this));
        }
        return outcome;
    }

    /** Returns the fault of the work before this fence, which has passed. */
    Optional<Fault> fault() {
        return outcome.join();
    }

    /** Runs a short action of the runtime's own, before any waiter sees the fence pass. */
    void whenPassed(Runnable action) {
        if (!addUnlessPassed(action)) {
            action.run();
        }
    }

    private synchronized boolean addUnlessPassed(Runnable action) {
        if (actions == null) {
            return false;
        }
        if (actions.isEmpty()) {
            actions = new ArrayList<>();
        }
        return actions.add(action);
    }

    void pass(Optional<Fault> fault) {
        List<Runnable> due;
        synchronized (this) {
            due = requireNonNull(actions);
            actions = null;
        }
        batch.end(fault);
        for (Runnable action : due) {
            action.run();
        }
        outcome.complete(fault);
    }
}
