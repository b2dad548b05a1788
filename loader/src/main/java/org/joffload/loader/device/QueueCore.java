package org.joffload.loader.device;

import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.joffload.loader.support.Cleanup;
import org.joffload.spi.PluginQueue;
import org.jspecify.annotations.Nullable;

/** A queue's order and lifetime. Its lock is the only gate on the launch path; see {@link Resource} for why that is enough. */
final class QueueCore {
    private final DeviceCore device;
    private final PluginQueue plugin;
    private final long bit;
    private final Timeline timeline;
    private final FaultWatch faults;
    private final QueueGraphs graphs;
    private final AtomicBoolean released = new AtomicBoolean();
    private volatile Reclaimer.@Nullable Watch watch;

    private final ReentrantLock lock = new ReentrantLock();
    private final NativeCallers nativeCallers = new NativeCallers(lock);
    private volatile boolean stopped;
    private @Nullable Fence lastFence;
    private boolean hasWorkAfterLastFence;
    private Batch batch = new Batch();

    QueueCore(DeviceCore device, PluginQueue plugin, long bit) {
        this.device = device;
        this.plugin = plugin;
        this.bit = bit;
        timeline = new Timeline(plugin);
        faults = new FaultWatch(device, plugin instanceof TimedQueue timed ? timed.untimed() : plugin);
        graphs = new QueueGraphs(device, plugin, bit, faults);
    }

    DeviceCore device() {
        return device;
    }

    PluginQueue plugin() {
        return plugin;
    }

    QueueGraphs graphs() {
        return graphs;
    }

    long bit() {
        return bit;
    }

    void closeWhenDropped(Object handle) {
        watch = device.context().reclaimer().watch(handle, () -> {
            Fence end = stop();
            end.whenPassed(this::release);
            var _ = end.watch();
        });
    }

    /** Another library may then use the queue, unseen. A plugin may call its driver for them, so they take the lock. */
    List<Object> giveOutHandles() {
        lock.lock();
        try {
            checkOpen();
            keepWhenDropped();
            return plugin.handles();
        } finally {
            lock.unlock();
        }
    }

    private void keepWhenDropped() {
        Optional.ofNullable(watch).ifPresent(Reclaimer.Watch::clear);
    }

    // Allocates nothing, so it does not go through enqueue().
    void launch(PackedLaunch packed) {
        lock.lock();
        try {
            checkOpen();
            if (admit(packed)) {
                plugin.launch(packed.requestFor(faults));
            }
        } finally {
            lock.unlock();
        }
    }

    /** Returns a fence for this launch alone, whose fault is thrown to no other user of the queue. */
    Fence launchAlone(PackedLaunch packed) {
        return alone(() -> {
            if (admit(packed)) {
                plugin.launch(packed.requestAlone(faults, batch));
            }
            faults.endBatch(batch);
        });
    }

    /** The commands end their batch themselves, so that the launch path makes only one lambda. */
    private Fence alone(Runnable commands) {
        lock.lock();
        try {
            checkOpen();
            if (mayHaveNewWork()) {
                mark(Fence.Purpose.INTERNAL);
            }
            return startBatchAfter(timeline.markCall(commands, batch));
        } finally {
            lock.unlock();
        }
    }

    /** Notes what a launch uses, and returns whether there is anything to run. */
    private boolean admit(PackedLaunch packed) {
        packed.useOn(bit);
        if (packed.isEmpty()) {
            return false;
        }
        packed.noteWrites(batch);
        hasWorkAfterLastFence = true;
        return true;
    }

    // Allocates nothing, so it does not go through enqueue().
    void replay(Recording recording) {
        lock.lock();
        try {
            checkOpen();
            hasWorkAfterLastFence = true;
            graphs.replay(recording, batch);
        } finally {
            lock.unlock();
        }
    }

    /** Like {@link #launchAlone}, for any command. */
    Fence enqueueAlone(Consumer<Batch> command) {
        return alone(() -> {
            enqueue(command);
            faults.endBatch(batch);
        });
    }

    /** Runs a command under the lock. It notes in the batch what it writes and waits for. */
    void enqueue(Consumer<Batch> command, Span... uses) {
        lock.lock();
        try {
            checkOpen();
            for (Span span : uses) {
                span.useOn(bit);
            }
            command.accept(batch);
        } finally {
            // A command that fails may have queued a part of its work.
            hasWorkAfterLastFence |= !stopped;
            lock.unlock();
        }
    }

    /** From a command: queues what the driver cannot do, because another device is involved. The queue stands still meanwhile. */
    void runOnHost(List<Fence> earlier, Runnable task, Consumer<Batch> notes) {
        Fence before = fence();
        Runnable ordered = () -> {
            before.await();
            earlier.forEach(Fence::await);
            task.run();
        };
        // Without a hold, this queue's lock is what keeps later work and fences behind the task.
        plugin.hold().ifPresentOrElse(resume -> runThenResume(ordered, resume), ordered);
        notes.accept(batch);
    }

    private void runThenResume(Runnable task, Runnable resume) {
        timeline.inBackground(() -> {
            try {
                task.run();
            } catch (RuntimeException e) {
                timeline.fail(e);
            } finally {
                resume.run();
            }
        });
    }

    void runNative(Runnable calls, List<Span> uses) {
        enqueue(_ -> nativeCallers.enter(), uses.toArray(Span[]::new));
        List<Resource> pinned = new ArrayList<>();
        try {
            for (Span span : uses) {
                span.owner().pin();
                pinned.add(span.owner());
            }
            plugin.runNative(calls);
        } finally {
            endNativeCalls(pinned);
            Reference.reachabilityFence(uses);
        }
    }

    private void endNativeCalls(List<Resource> pinned) {
        Optional<Fence> end;
        lock.lock();
        try {
            nativeCallers.exit();
            hasWorkAfterLastFence = true;
            pinned.forEach(batch::writes);
            // A close from now on puts its own fence after the calls. One during them may have put it too early.
            end = pinned.stream().allMatch(Resource::isOpen) ? Optional.empty() : Optional.of(fence());
        } finally {
            lock.unlock();
        }
        Runnable unpin = () -> pinned.forEach(Resource::unpin);
        end.ifPresentOrElse(fence -> fence.whenPassed(unpin), unpin);
    }

    /** Returns a fence for a user's event. */
    Fence record() {
        Fence fence = whileOpen(() -> {
            Fence marked = mark(Fence.Purpose.EVENT);
            device.eventMarkers().keep(marked);
            return marked;
        });
        timeline.poll();
        return fence;
    }

    Fence fenceWhileOpen() {
        return whileOpen(this::fence);
    }

    /** Returns a fence after all work so far, reusing the last one if nothing has been queued since. */
    Fence fence() {
        lock.lock();
        try {
            return lastFence == null || mayHaveNewWork() ? mark(Fence.Purpose.INTERNAL) : lastFence;
        } finally {
            lock.unlock();
        }
    }

    /** Returns whether all work so far has ended, and left no fault. */
    boolean isSettled() {
        lock.lock();
        try {
            return lastFence != null
                    && !mayHaveNewWork()
                    && lastFence.hasPassed()
                    && lastFence.fault().isEmpty();
        } finally {
            lock.unlock();
        }
    }

    /** Refuses more work, and returns the last fence. */
    Fence stop() {
        lock.lock();
        try {
            nativeCallers.awaitNone();
            stopped = true;
            return fence();
        } finally {
            lock.unlock();
        }
    }

    void poll() {
        timeline.poll();
    }

    /** The queue is stopped, and its last fence has passed. */
    void release() {
        if (!released.getAndSet(true)) {
            keepWhenDropped();
            timeline.close();
            graphs.close();
            faults.close();
            Cleanup.attempt("release " + this, plugin::close);
            // Last, because teardown waits only for the queues that it finds.
            device.context().queues().remove(this);
        }
    }

    void checkOpen() {
        if (stopped) {
            device.gate().checkOpen();
            throw new IllegalStateException(this + " is closed");
        }
    }

    private boolean mayHaveNewWork() {
        return hasWorkAfterLastFence || !nativeCallers.isEmpty();
    }

    private Fence mark(Fence.Purpose purpose) {
        faults.endBatch(batch);
        return startBatchAfter(timeline.mark(purpose, batch));
    }

    private Fence startBatchAfter(Fence fence) {
        batch = new Batch();
        lastFence = fence;
        hasWorkAfterLastFence = false;
        return fence;
    }

    private <T> T whileOpen(Supplier<T> action) {
        lock.lock();
        try {
            checkOpen();
            return action.get();
        } finally {
            lock.unlock();
        }
    }

    @Override
    public String toString() {
        return "a queue of " + device;
    }
}
