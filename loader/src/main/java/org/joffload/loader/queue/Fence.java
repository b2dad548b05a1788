package org.joffload.loader.queue;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.joffload.loader.faults.Fault;
import org.joffload.loader.support.Cleanup;
import org.joffload.loader.support.Futures;
import org.joffload.spi.Marker;
import org.jspecify.annotations.Nullable;

/** A point on a {@link Timeline}. */
public final class Fence {
    /** Who the fence is for. */
    enum Purpose {
        /** Bookkeeping. A fault before it goes to those who wait for the queue. */
        INTERNAL,
        /** A blocking call. A fault before it is that caller's alone. */
        CALL,
        /** A user's event: like {@link #INTERNAL}, but timed, and its marker is kept. */
        EVENT
    }

    /** What lies between a fence and the one before. */
    interface Work {
        /** Called once, when the work has run, with what its marker threw. Returns its fault. */
        Optional<Fault> end(@Nullable RuntimeException failure, Purpose purpose);

        /** Returns the fences that it waits for, which {@link #end} will wait for too. */
        default List<Fence> upstream() {
            return List.of();
        }
    }

    private final Timeline timeline;
    private final Marker marker;
    private final Purpose purpose;
    private final Work work;
    private final CompletableFuture<Optional<Fault>> outcome = new CompletableFuture<>();
    // Null once the fence is passing.
    private @Nullable List<Runnable> actions = List.of();
    private volatile boolean isWatched;
    // What counts towards the timeline's limits until this has passed. They belong to the timeline.
    long commands;
    long retainedBytes;

    Fence(Timeline timeline, Marker marker, Purpose purpose, Work work) {
        this.timeline = timeline;
        this.marker = marker;
        this.purpose = purpose;
        this.work = work;
    }

    Timeline timeline() {
        return timeline;
    }

    Marker marker() {
        return marker;
    }

    public boolean hasPassed() {
        return outcome.isDone();
    }

    /** Asks the device, without waiting. */
    public void poll() {
        if (!hasPassed()) {
            timeline.poll();
        }
    }

    /** Waits through interrupts. A virtual thread is parked. */
    public void await() {
        if (Thread.currentThread().isVirtual()) {
            Futures.await(watch());
        } else {
            timeline.advanceTo(this);
        }
    }

    /** Like {@link #await}, from the far end of a chain of queues that wait for each other, which may be very long. */
    void awaitFromUpstream() {
        Deque<Fence> goals = new ArrayDeque<>(List.of(this));
        while (!goals.isEmpty()) {
            Fence goal = goals.peek();
            goal.timeline.pendingUpTo(goal).stream()
                    .flatMap(fence -> fence.work.upstream().stream())
                    .filter(fence -> !fence.hasPassed())
                    .findFirst()
                    .ifPresentOrElse(goals::push, () -> goals.pop().await());
        }
    }

    /** Waits, then throws the fault of the work since the fence before. */
    public void awaitSuccess() {
        await();
        Optional<Fault> fault = outcome.join();
        if (fault.isPresent()) {
            throw fault.get().tell();
        }
    }

    /** Has another thread do the waiting. */
    public CompletableFuture<?> watch() {
        poll();
        if (!hasPassed() && !isWatched) {
            timeline.inBackground(() -> timeline.advanceTo(this));
            isWatched = true;
        }
        return outcome;
    }

    /** Notes that closed memory waits for this fence, and frees it then. */
    void retain(long bytes, Runnable free) {
        timeline.retain(this, bytes);
        whenPassed(free);
    }

    /** Runs a short action of the runtime's own, before any waiter sees the fence pass. */
    public void whenPassed(Runnable action) {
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

    /** Waits for the marker. Only the timeline's observer calls this. */
    void pass() {
        Optional<Fault> fault = work.end(awaitMarker(), purpose);
        if (purpose != Purpose.EVENT) {
            Cleanup.release("a marker", marker::release);
        }
        List<Runnable> due;
        synchronized (this) {
            due = requireNonNull(actions);
            actions = null;
        }
        for (Runnable action : due) {
            action.run();
        }
        outcome.complete(fault);
    }

    private @Nullable RuntimeException awaitMarker() {
        try {
            marker.await();
            return null;
        } catch (RuntimeException e) {
            return e;
        }
    }
}
