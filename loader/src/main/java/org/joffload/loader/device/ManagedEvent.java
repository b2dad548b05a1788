package org.joffload.loader.device;

import java.lang.ref.Reference;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.joffload.DeviceEvent;
import org.joffload.OffloadException;
import org.jspecify.annotations.Nullable;

/** A user's handle on a fence. */
final class ManagedEvent implements DeviceEvent {
    private final DeviceCore device;
    private final Fence fence;

    ManagedEvent(DeviceCore device, Fence fence) {
        this.device = device;
        this.fence = fence;
    }

    static ManagedEvent of(DeviceEvent event) {
        return Handles.own(ManagedEvent.class, event, "an event");
    }

    DeviceCore device() {
        return device;
    }

    Fence fence() {
        return fence;
    }

    @Override
    public void await() {
        var _ = awaitNanos(Long.MAX_VALUE);
    }

    @Override
    public boolean await(Duration timeout) {
        return awaitNanos(TimeUnit.NANOSECONDS.convert(timeout));
    }

    private boolean awaitNanos(long nanos) {
        try {
            fence.watch().get(nanos, TimeUnit.NANOSECONDS).ifPresent(Fault::report);
            return true;
        } catch (TimeoutException e) {
            return false;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new OffloadException("interrupted while waiting for an event of " + device, e);
        } catch (ExecutionException e) {
            throw new IllegalStateException("a fence never completes exceptionally", e);
        }
    }

    @Override
    public boolean isDone() {
        fence.poll();
        return fence.hasPassed();
    }

    @Override
    public Duration elapsedSince(DeviceEvent other) {
        ManagedEvent earlier = of(other);
        device.checkOwns(earlier.device, "the other event");
        fence.await();
        earlier.fence.await();
        try {
            return device.gate().call(() -> Duration.ofNanos(fence.marker().nanosSince(earlier.fence.marker())));
        } finally {
            Reference.reachabilityFence(fence);
            Reference.reachabilityFence(earlier.fence);
        }
    }

    @Override
    public CompletableFuture<@Nullable Void> toFuture() {
        // The user's callbacks may block, so they get a thread of their own instead of the timeline's.
        return fence.watch()
                .<@Nullable Void>thenApplyAsync(
                        fault -> {
                            fault.ifPresent(Fault::report);
                            return null;
                        },
                        Thread::startVirtualThread);
    }
}
