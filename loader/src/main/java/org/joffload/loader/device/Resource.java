package org.joffload.loader.device;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.joffload.loader.support.Cleanup;
import org.jspecify.annotations.Nullable;

/**
 * The lifetime of something that queued work can use: device memory, pinned memory, a module or a graph.
 *
 * <p>A launch must be cheap, so it counts no references. One atomic word holds a closed bit, and a bit for each queue
 * that has ever used the resource. A launch checks the word while it holds its queue's lock. {@link #close} sets the
 * closed bit and then takes the lock of each of those queues to put a fence on it, so every launch either sees the bit
 * or lies before a fence. The resource is released when those fences have passed and no blocking call has it pinned.
 */
final class Resource {
    /** In the order in which teardown releases them. */
    enum Kind {
        GRAPH,
        MODULE,
        MEMORY
    }

    private static final long CLOSED = Long.MIN_VALUE;

    private final DeviceCore device;
    private final Kind kind;
    private final String description;
    private final Runnable release;

    private final AtomicLong state = new AtomicLong();
    // One for the owner, one for each pin and one for each fence that close() waits for.
    private final AtomicInteger holds = new AtomicInteger(1);
    // Belongs to Resources.
    int slot;

    private volatile List<Fence> lastUses = List.of();
    private volatile @Nullable Fault fault;
    private volatile Reclaimer.@Nullable Watch watch;

    private Resource(DeviceCore device, Kind kind, String description, Runnable release) {
        this.device = device;
        this.kind = kind;
        this.description = description;
        this.release = release;
    }

    static Resource open(DeviceCore device, Kind kind, String description, Runnable release) {
        Resource resource = new Resource(device, kind, description, release);
        device.resources().add(resource);
        return resource;
    }

    DeviceCore device() {
        return device;
    }

    Kind kind() {
        return kind;
    }

    /** Closes this once nothing refers to the lease, which all that can use it must hold. */
    void closeWhenDropped(Object lease) {
        watch = device.context().reclaimer().watch(lease, () -> {
            close();
            // Nobody else may ever look at those queues again.
            for (Fence fence : lastUses) {
                var _ = fence.watch();
            }
        });
    }

    /** An address or a vendor's handle has been given out, and may be in use with no trace in Java. */
    void keepWhenDropped() {
        Optional.ofNullable(watch).ifPresent(Reclaimer.Watch::clear);
    }

    boolean isOpen() {
        return state.get() >= 0;
    }

    void checkOpen() {
        if (!isOpen()) {
            throw closed();
        }
    }

    /** Notes a use by the queue whose lock the caller holds. */
    void useOn(long queueBit) {
        while (true) {
            long before = state.get();
            if (before < 0) {
                throw closed();
            }
            if ((before & queueBit) != 0 || state.compareAndSet(before, before | queueBit)) {
                return;
            }
        }
    }

    /** Returns the end of the work so far on each queue that has used this, unless there is nothing to learn from it. */
    List<Fence> uses() {
        return device.context().queues().fences(state.get() & ~CLOSED);
    }

    /** Keeps the resource from being released until {@link #unpin}. */
    void pin() {
        if (!isOpen() || holds.getAndUpdate(count -> count == 0 ? 0 : count + 1) == 0) {
            throw closed();
        }
    }

    void unpin() {
        if (holds.decrementAndGet() == 0) {
            release();
        }
    }

    /** Never waits. The caller is inside the runtime's gate, and holds no queue's lock. */
    void close() {
        long before = state.get();
        while (before >= 0 && !state.compareAndSet(before, before | CLOSED)) {
            before = state.get();
        }
        if (before < 0) {
            return;
        }
        List<Fence> fences = device.context().queues().fences(before);
        lastUses = fences;
        for (Fence fence : fences) {
            holds.incrementAndGet();
            fence.whenPassed(this::unpin);
        }
        unpin();
        for (Fence fence : fences) {
            fence.poll();
        }
    }

    /** Waits for the queued work that keeps a closed resource alive. */
    void awaitLastUses() {
        lastUses.forEach(Fence::await);
    }

    /** Releases at teardown, when nothing runs any more. */
    void discard() {
        state.set(CLOSED);
        release();
    }

    /** Returns the fault of a kernel that may have written here. */
    Optional<Fault> fault() {
        return Optional.ofNullable(fault);
    }

    void setFault(@Nullable Fault cause) {
        fault = cause;
    }

    private void release() {
        if (device.resources().remove(this)) {
            Cleanup.release(description, release);
        }
    }

    private IllegalStateException closed() {
        return new IllegalStateException(description + " is closed");
    }
}
