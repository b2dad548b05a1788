package org.joffload.loader.device;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.joffload.DeviceBuffer;
import org.joffload.DeviceEvent;
import org.joffload.DeviceQueue;
import org.joffload.Grid;
import org.joffload.HostBuffer;
import org.joffload.Kernel;
import org.joffload.Launch;
import org.joffload.loader.support.Cleanup;
import org.joffload.loader.support.Log;
import org.joffload.loader.support.Threads;
import org.joffload.spi.PluginQueue;
import org.jspecify.annotations.Nullable;

/** A queue. Its lock is the only gate on the launch path; see {@link Resource} for why that is enough. */
final class ManagedQueue implements DeviceQueue {
    private final DeviceCore device;
    private final PluginQueue plugin;
    private final long bit;
    private final boolean isDefault;
    private final Timeline timeline;
    private final Log log;
    private final boolean blocking;
    private final AtomicBoolean released = new AtomicBoolean();

    private final ReentrantLock lock = new ReentrantLock();
    private final NativeCallers nativeCallers = new NativeCallers(lock);
    private volatile boolean stopped;
    private @Nullable Fence lastFence;
    private boolean hasWorkAfterLastFence;
    private Batch batch = new Batch();

    ManagedQueue(DeviceCore device, PluginQueue plugin, long bit, boolean isDefault) {
        this.device = device;
        this.plugin = plugin;
        this.bit = bit;
        this.isDefault = isDefault;
        timeline = new Timeline(plugin);
        log = device.log();
        blocking = device.context().settings().blocking();
    }

    DeviceCore device() {
        return device;
    }

    long bit() {
        return bit;
    }

    @Override
    public void launch(Kernel kernel, Grid grid, @Nullable Object @Nullable ... arguments) {
        launch(Handles.own(ManagedKernel.class, kernel, "a kernel").bind(grid, arguments));
    }

    // Allocates nothing, so it does not go through enqueue().
    @Override
    public void launch(Launch launch) {
        PackedLaunch packed = Handles.own(PackedLaunch.class, launch, "a launch");
        device.checkOwns(packed.device(), "the kernel");
        logLaunch(packed);
        lock.lock();
        try {
            checkOpen();
            submit(packed);
        } finally {
            lock.unlock();
        }
        finishIfBlocking();
    }

    /** Launches and waits. A fault of the launch is thrown here, and to no other user of the queue. */
    void run(PackedLaunch packed) {
        logLaunch(packed);
        Fence done = whileOpen(() -> {
            if (mayHaveNewWork()) {
                mark(Fence.Purpose.INTERNAL);
            }
            submit(packed);
            return mark(Fence.Purpose.CALL);
        });
        done.awaitSuccess();
    }

    private void submit(PackedLaunch packed) {
        packed.useOn(bit);
        if (!packed.isEmpty()) {
            packed.noteWrites(batch);
            hasWorkAfterLastFence = true;
            plugin.launch(packed);
        }
    }

    private void logLaunch(PackedLaunch packed) {
        if (log.shows(Log.Topic.LAUNCH)) {
            log.info(Log.Topic.LAUNCH, () -> "launch " + packed + " on " + device);
        }
    }

    @Override
    public void copy(DeviceBuffer from, DeviceBuffer to) {
        Span source = ManagedBuffer.of(from).span();
        Span target = ManagedBuffer.of(to).writableSpan();
        if (source.overlaps(target)) {
            throw new IllegalArgumentException("cannot copy between ranges of one buffer that overlap");
        }
        copy(
                source,
                target,
                isHere(source) || isHere(target),
                () -> plugin.copy(source.memory(), source.offset(), target.memory(), target.offset(), source.bytes()));
    }

    @Override
    public void copy(HostBuffer from, DeviceBuffer to) {
        Span source = PinnedBuffer.of(from).span();
        Span target = ManagedBuffer.of(to).writableSpan();
        copy(
                source,
                target,
                isHere(target),
                () -> plugin.write(source.hostView().orElseThrow(), target.memory(), target.offset()));
    }

    @Override
    public void copy(DeviceBuffer from, HostBuffer to) {
        Span source = ManagedBuffer.of(from).span();
        Span target = PinnedBuffer.of(to).span();
        copy(
                source,
                target,
                isHere(source),
                () -> plugin.read(
                        source.memory(), source.offset(), target.hostView().orElseThrow()));
    }

    private boolean isHere(Span span) {
        return span.device().equals(device);
    }

    private void copy(Span source, Span target, boolean touchesThisDevice, Runnable byDriver) {
        Sizes.checkEqual(source.bytes(), target.bytes());
        device.checkSameRuntime(source.device(), "the source");
        device.checkSameRuntime(target.device(), "the target");
        log.info(
                Log.Topic.COPY,
                () -> "copy " + source.bytes() + " bytes from " + source.device() + " to " + target.device());
        if (source.bytes() == 0) {
            enqueue(() -> {}, source, target);
            return;
        }
        boolean isDirect = touchesThisDevice && device.reaches(source.device()) && device.reaches(target.device());
        Runnable command = isDirect ? byDriver : copyThroughHost(source, target);
        enqueue(
                () -> {
                    command.run();
                    batch.writes(target.owner());
                },
                source,
                target);
    }

    /** Takes other queues' locks, so it is called before this one's is held. */
    private Runnable copyThroughHost(Span source, Span target) {
        List<Fence> earlier = Stream.of(source, target)
                .flatMap(span -> span.owner().uses().stream())
                .toList();
        return () -> runOnHost(earlier, () -> Transfers.between(source, target));
    }

    @Override
    public void fill(DeviceBuffer buffer, Number value) {
        ManagedBuffer managed = ManagedBuffer.of(buffer);
        Span target = managed.writableSpan();
        device.checkOwns(target.device(), "the buffer");
        FillPattern pattern = FillPattern.of(managed.element(), value);
        enqueue(
                () -> {
                    if (target.bytes() > 0) {
                        plugin.fill(target.memory(), target.offset(), target.bytes(), pattern.bits(), pattern.width());
                    }
                },
                target);
    }

    @Override
    public void runNative(Runnable calls, DeviceBuffer... uses) {
        requireNonNull(calls, "calls");
        List<Resource> used = Stream.of(uses)
                .map(buffer -> ManagedBuffer.of(buffer).span().owner())
                .toList();
        used.forEach(resource -> device.checkOwns(resource.device(), "the buffer"));
        // A context belongs to the system's thread. Pinning a virtual thread to one could starve the lock's next owner.
        device.gate().run(() -> Threads.runOnPlatformThread("joffload-native", () -> runNative(calls, used)));
        finishIfBlocking();
    }

    private void runNative(Runnable calls, List<Resource> used) {
        lock.lock();
        try {
            checkOpen();
            used.forEach(resource -> resource.useOn(bit));
            nativeCallers.enter();
        } finally {
            lock.unlock();
        }
        List<Resource> pinned = new ArrayList<>();
        try {
            for (Resource resource : used) {
                resource.pin();
                pinned.add(resource);
            }
            plugin.runNative(calls);
        } finally {
            endNativeCalls(pinned);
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

    @Override
    public <T> T unwrap(Class<T> type) {
        checkOpen();
        return Handles.unwrap(type, plugin.handles(), this);
    }

    @Override
    public DeviceEvent record() {
        Fence fence = whileOpen(() -> {
            Fence marked = mark(Fence.Purpose.EVENT);
            device.eventMarkers().keep(marked);
            return marked;
        });
        timeline.poll();
        return new ManagedEvent(device, fence);
    }

    @Override
    public void waitFor(DeviceEvent event) {
        ManagedEvent awaited = ManagedEvent.of(event);
        Fence fence = awaited.fence();
        boolean isDone = awaited.isDone();
        enqueue(() -> {
            if (!isDone && device.reaches(awaited.device())) {
                plugin.waitFor(fence.marker());
            } else if (!isDone) {
                runOnHost(List.of(fence), () -> {});
            }
            batch.waitsFor(fence);
        });
    }

    @Override
    public void finish() {
        whileOpen(this::fence).awaitAndReport();
    }

    @Override
    public void close() {
        device.gate().runIfOpen(() -> {
            Fence end = isDefault ? fence() : stop();
            end.await();
            if (!isDefault) {
                release();
            }
            end.fault().ifPresent(Fault::reportOnce);
        });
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
            device.context().queues().remove(this);
            timeline.close();
            Cleanup.attempt("release " + this, plugin::close);
        }
    }

    private void enqueue(Runnable command, Span... uses) {
        lock.lock();
        try {
            checkOpen();
            for (Span span : uses) {
                span.owner().useOn(bit);
            }
            command.run();
            hasWorkAfterLastFence = true;
        } finally {
            lock.unlock();
        }
        finishIfBlocking();
    }

    /** Queues what the driver cannot do, because another device is involved. The queue stands still meanwhile. */
    private void runOnHost(List<Fence> earlier, Runnable task) {
        Fence before = fence();
        Runnable ordered = () -> {
            before.await();
            earlier.forEach(Fence::await);
            task.run();
        };
        // Without a hold, this queue's lock is what keeps later work and fences behind the task.
        plugin.hold().ifPresentOrElse(resume -> runThenResume(ordered, resume), ordered);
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

    private boolean mayHaveNewWork() {
        return hasWorkAfterLastFence || !nativeCallers.isEmpty();
    }

    private Fence mark(Fence.Purpose purpose) {
        Fence fence = timeline.mark(purpose, batch);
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

    private void checkOpen() {
        if (stopped) {
            device.gate().checkOpen();
            throw new IllegalStateException(this + " is closed");
        }
    }

    private void finishIfBlocking() {
        if (blocking) {
            fence().awaitAndReport();
        }
    }

    @Override
    public String toString() {
        return (isDefault ? "the default queue of " : "a queue of ") + device;
    }
}
