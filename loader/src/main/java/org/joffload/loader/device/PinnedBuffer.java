package org.joffload.loader.device;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.ref.WeakReference;
import java.util.Optional;
import org.joffload.HostBuffer;
import org.joffload.OutOfDeviceMemoryException;
import org.joffload.spi.PluginMemory;

/** Pinned memory. The user's segment has an arena of its own, so using it after close throws instead of crashing. */
final class PinnedBuffer implements HostBuffer {
    private final Span span;
    private final Arena arena;
    private final MemorySegment segment;

    @SuppressWarnings("restricted")
    private PinnedBuffer(Span span, Arena arena) {
        this.span = span;
        this.arena = arena;
        // The action makes the segment and its slices refer to the arena, which is the lease.
        segment = span.hostView()
                .orElseThrow()
                .reinterpret(arena, _ -> Reclaimer.keepUntilHere(arena))
                .fill((byte) 0);
    }

    static PinnedBuffer allocate(DeviceCore device, long bytes) {
        long largest = device.info().limits().maxAllocationBytes();
        if (bytes > largest) {
            throw new OutOfDeviceMemoryException(
                    "cannot pin " + bytes + " bytes for " + device + ": one buffer is limited to " + largest);
        }
        PluginMemory memory = pin(device, Math.max(bytes, 1));
        Arena arena = Arena.ofShared();
        WeakReference<Arena> ifStillUsed = new WeakReference<>(arena);
        Resource owner = Resource.open(device, Resource.Kind.MEMORY, "the host buffer", () -> {
            Optional.ofNullable(ifStillUsed.get()).ifPresent(PinnedBuffer::invalidate);
            device.releases().submit("a host buffer", memory::release);
        });
        owner.closeWhenDropped(arena);
        return new PinnedBuffer(new Span(owner, arena, memory, 0, bytes, true), arena);
    }

    private static PluginMemory pin(DeviceCore device, long bytes) {
        try {
            return device.plugin().allocatePinned(bytes);
        } catch (OutOfDeviceMemoryException first) {
            device.releases().awaitAll();
            return device.plugin().allocatePinned(bytes);
        }
    }

    static PinnedBuffer of(HostBuffer buffer) {
        return Handles.own(PinnedBuffer.class, buffer, "a host buffer");
    }

    Span span() {
        span.owner().checkOpen();
        return span;
    }

    @Override
    public MemorySegment segment() {
        span.owner().checkOpen();
        return segment;
    }

    @Override
    public void close() {
        invalidate(arena);
        span.device().gate().runIfOpen(span.owner()::close);
    }

    private static void invalidate(Arena arena) {
        synchronized (arena) {
            if (arena.scope().isAlive()) {
                arena.close();
            }
        }
    }

    @Override
    public String toString() {
        return "a host buffer of " + span.bytes() + " bytes";
    }
}
