package org.joffload.loader.device;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.joffload.DeviceBuffer;
import org.joffload.DeviceEvent;
import org.joffload.DeviceGraph;
import org.joffload.DeviceQueue;
import org.joffload.Grid;
import org.joffload.HostBuffer;
import org.joffload.Kernel;
import org.joffload.Launch;
import org.joffload.OffloadException;
import org.joffload.loader.support.Cleanup;
import org.joffload.loader.support.Threads;
import org.joffload.loader.trace.Activity;
import org.joffload.loader.trace.Call;
import org.joffload.loader.trace.Tracer;
import org.joffload.spi.PluginQueue;
import org.jspecify.annotations.Nullable;

/** A queue as the user sees it: checks each call, and hands it to the {@link QueueCore}. */
final class ManagedQueue implements DeviceQueue {
    private final DeviceCore device;
    private final QueueCore core;
    private final PluginQueue plugin;
    private final boolean isDefault;
    private volatile boolean wasClosed;
    private final Tracer tracer;
    private final boolean blocking;

    ManagedQueue(QueueCore core, boolean isDefault) {
        this.core = core;
        this.isDefault = isDefault;
        device = core.device();
        plugin = core.plugin();
        tracer = device.tracer();
        blocking = device.context().settings().blocking();
    }

    @Override
    public void launch(Kernel kernel, Grid grid, @Nullable Object @Nullable ... arguments) {
        enqueue(Handles.own(ManagedKernel.class, kernel, "a kernel").bind(grid, arguments));
    }

    @Override
    public void launch(Launch launch) {
        PackedLaunch packed = Handles.own(PackedLaunch.class, launch, "a launch");
        packed.checkConstants();
        enqueue(packed);
    }

    private void enqueue(PackedLaunch packed) {
        device.checkOwns(packed.device(), "the kernel");
        try (var _ = begin(packed, false)) {
            core.launch(packed);
        }
        queued();
    }

    @Override
    public void launch(DeviceGraph graph) {
        ManagedGraph.of(graph).launchOn(core);
        queued();
    }

    QueueCore core() {
        return core;
    }

    /** Launches and waits. A fault of the launch is thrown here, and to no other user of the queue. */
    void run(PackedLaunch packed) {
        try (var _ = begin(packed, true)) {
            launchAlone(packed).awaitSuccess();
        }
    }

    private Fence launchAlone(PackedLaunch packed) {
        try {
            return core.launchAlone(packed);
        } catch (OffloadException e) {
            // The launch may be queued all the same, and the caller is about to free its memory.
            Cleanup.attempt("wait for " + core, () -> core.fence().await());
            throw e;
        }
    }

    private Call begin(PackedLaunch packed, boolean waits) {
        return tracer.seesLaunches() ? tracer.begin(packed.activity(), waits) : Call.UNSEEN;
    }

    @Override
    public void copy(DeviceBuffer from, DeviceBuffer to) {
        Span source = ManagedBuffer.of(from).span();
        Span target = ManagedBuffer.of(to).writableSpan();
        source.checkCopyableTo(target);
        copy(
                source,
                source.device().id(),
                target,
                target.device().id(),
                isHere(source) || isHere(target),
                () -> plugin.copy(source.memory(), source.offset(), target.memory(), target.offset(), source.bytes()));
    }

    @Override
    public void copy(HostBuffer from, DeviceBuffer to) {
        Span source = PinnedBuffer.of(from).span();
        Span target = ManagedBuffer.of(to).writableSpan();
        copy(
                source,
                Activity.Copy.APPLICATION,
                target,
                target.device().id(),
                isHere(target),
                () -> plugin.write(source.hostView().orElseThrow(), target.memory(), target.offset()));
    }

    @Override
    public void copy(DeviceBuffer from, HostBuffer to) {
        Span source = ManagedBuffer.of(from).span();
        Span target = PinnedBuffer.of(to).span();
        copy(
                source,
                source.device().id(),
                target,
                Activity.Copy.APPLICATION,
                isHere(source),
                () -> plugin.read(
                        source.memory(), source.offset(), target.hostView().orElseThrow()));
    }

    private boolean isHere(Span span) {
        return span.device().equals(device);
    }

    private void copy(Span source, String from, Span target, String to, boolean touchesThisDevice, Runnable byDriver) {
        Sizes.checkEqual(source.bytes(), target.bytes());
        device.checkSameRuntime(source.device(), "the source");
        device.checkSameRuntime(target.device(), "the target");
        try (var _ = tracer.copy(from, to, source.bytes(), false)) {
            enqueueCopy(source, target, touchesThisDevice, byDriver);
        }
        queued();
    }

    private void enqueueCopy(Span source, Span target, boolean touchesThisDevice, Runnable byDriver) {
        Consumer<Batch> notes = batch -> batch.writes(target.owner());
        if (source.bytes() == 0) {
            core.enqueue(_ -> {}, source, target);
        } else if (touchesThisDevice && reaches(source.device()) && reaches(target.device())) {
            core.enqueue(notes.andThen(_ -> byDriver.run()), source, target);
        } else {
            // This takes other queues' locks, so it comes before this one's is held.
            List<Fence> earlier = Stream.of(source, target)
                    .flatMap(span -> span.owner().uses().stream())
                    .toList();
            core.enqueue(_ -> core.runOnHost(earlier, () -> Transfers.between(source, target), notes), source, target);
        }
    }

    /** Asking about another device may call the driver, which teardown must wait for. */
    private boolean reaches(DeviceCore other) {
        return device.equals(other) || device.gate().call(() -> device.reaches(other));
    }

    @Override
    public void fill(DeviceBuffer buffer, Number value) {
        ManagedBuffer managed = ManagedBuffer.of(buffer);
        Span target = managed.writableSpan();
        device.checkOwns(target.device(), "the buffer");
        FillPattern pattern = FillPattern.of(managed.element(), value);
        core.enqueue(
                _ -> {
                    if (target.bytes() > 0) {
                        plugin.fill(target.memory(), target.offset(), target.bytes(), pattern.bits(), pattern.width());
                    }
                },
                target);
        queued();
    }

    @Override
    public void runNative(Runnable calls, DeviceBuffer... uses) {
        requireNonNull(calls, "calls");
        List<Span> used =
                Stream.of(uses).map(buffer -> ManagedBuffer.of(buffer).span()).toList();
        used.forEach(span -> device.checkOwns(span.device(), "the buffer"));
        // A context belongs to the system's thread. Pinning a virtual thread to one could starve a lock's next owner.
        device.gate().run(() -> Threads.runOnPlatformThread("joffload-native", () -> core.runNative(calls, used)));
        queued();
    }

    @Override
    public <T> T unwrap(Class<T> type) {
        List<Object> handles = core.giveOutHandles();
        Reclaimer.keepUntilHere(this);
        return Handles.unwrap(type, handles, core);
    }

    @Override
    public DeviceEvent record() {
        Fence fence = core.record();
        Reclaimer.keepUntilHere(this);
        return new ManagedEvent(device, fence);
    }

    @Override
    public void waitFor(DeviceEvent event) {
        ManagedEvent awaited = ManagedEvent.of(event);
        Fence fence = awaited.fence();
        Consumer<Batch> notes = batch -> batch.waitsFor(fence);
        if (awaited.isDone()) {
            core.enqueue(notes);
        } else if (reaches(awaited.device())) {
            core.enqueue(batch -> {
                plugin.waitFor(fence.marker());
                notes.accept(batch);
            });
        } else {
            core.enqueue(_ -> core.runOnHost(List.of(fence), () -> {}, notes));
        }
        queued();
    }

    @Override
    public void finish() {
        Fence end = core.fenceWhileOpen();
        Reclaimer.keepUntilHere(this);
        end.awaitAndReport();
    }

    @Override
    public void close() {
        boolean waited = device.gate().runIfOpen(() -> {
            Fence end = isDefault ? core.fence() : core.stop();
            end.await();
            wasClosed = !isDefault;
            if (!isDefault) {
                core.release();
            }
            end.fault().ifPresent(Fault::reportOnce);
        });
        if (!waited && !wasClosed) {
            wasClosed = true;
            device.gate().refuseIfExiting("the queue's work was not waited for");
        }
    }

    /** Ends each call that queues work. Until here, the queue must not be taken for dropped. */
    private void queued() {
        if (blocking) {
            core.fence().awaitAndReport();
        } else if (plugin instanceof TimedQueue timed && timed.wantsMarker()) {
            core.fence().poll();
        }
        Reclaimer.keepUntilHere(this);
    }

    @Override
    public String toString() {
        return (isDefault ? "the default queue of " : "a queue of ") + device;
    }
}
