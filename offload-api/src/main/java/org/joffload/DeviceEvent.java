package org.joffload;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A point in a queue. It needs no closing. */
@SuppressWarnings("exports") // JSpecify is needed only to compile this module.
public interface DeviceEvent {
    /**
     * Waits until the event is done.
     *
     * @throws KernelFaultException if the work before it faulted
     * @throws OffloadException if the thread is interrupted; the interrupt stays set
     */
    void await();

    /** Like {@link #await()}, but gives up after the timeout. Returns whether the event is done. */
    boolean await(Duration timeout);

    /** Returns whether the work before the event has ended, well or not. Never waits. */
    boolean isDone();

    /** Waits for both events, which must be of one device, and returns the time from the other to this one. */
    Duration elapsedSince(DeviceEvent other);

    /** Returns a future that completes with the event. Its callbacks may use the runtime. */
    CompletableFuture<@Nullable Void> toFuture();
}
