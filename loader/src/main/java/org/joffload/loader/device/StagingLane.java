package org.joffload.loader.device;

import static java.util.Objects.requireNonNull;

import java.lang.foreign.MemorySegment;
import org.joffload.spi.PluginDevice;
import org.joffload.spi.PluginMemory;
import org.joffload.spi.PluginQueue;
import org.jspecify.annotations.Nullable;

/** A private queue and two pinned chunks: the CPU works on one while the device works on the other. One user at a time. */
final class StagingLane {
    static final long CHUNK_BYTES = 1 << 20;
    /** How far the pinned memory grows for {@link #readWhole}. */
    static final long MAX_WHOLE_BYTES = 32 << 20;

    private final PluginDevice device;
    private final Releases releases;
    private final PluginQueue queue;
    private final Timeline timeline;
    private @Nullable PluginMemory chunks;
    private @Nullable Fence lastFence;

    StagingLane(PluginDevice device, Releases releases) {
        this.releases = releases;
        this.device = device;
        queue = device.newQueue();
        timeline = new Timeline(queue);
    }

    void write(MemorySegment source, Span target) {
        Fence previous = null;
        for (long start = 0; start < target.bytes(); start += CHUNK_BYTES) {
            MemorySegment chunk = chunk(start, target.bytes());
            chunk.copyFrom(source.asSlice(start, chunk.byteSize()));
            queue.write(chunk, target.memory(), target.offset() + start);
            Fence written = mark();
            if (previous != null) {
                previous.awaitSuccess();
            }
            previous = written;
        }
        requireNonNull(previous).awaitSuccess();
    }

    void read(Span source, MemorySegment target) {
        Fence next = startRead(source, 0);
        for (long start = 0; start < source.bytes(); start += CHUNK_BYTES) {
            Fence current = next;
            if (start + CHUNK_BYTES < source.bytes()) {
                next = startRead(source, start + CHUNK_BYTES);
            }
            current.awaitSuccess();
            target.asSlice(start).copyFrom(chunk(start, source.bytes()));
        }
    }

    /** Touches the target only once all of the data is on the host. */
    void readWhole(Span source, MemorySegment target) {
        MemorySegment staged = pinned(source.bytes()).asSlice(0, source.bytes());
        queue.read(source.memory(), source.offset(), staged);
        mark().awaitSuccess();
        target.copyFrom(staged);
    }

    void zero(Span target) {
        // Drivers fill faster with a wide pattern.
        int width = (int) Long.lowestOneBit(target.offset() | target.bytes() | Long.BYTES);
        queue.fill(target.memory(), target.offset(), target.bytes(), 0, width);
        mark().awaitSuccess();
    }

    /** After a failure, a chunk may still be on its way. */
    void awaitIdle() {
        if (lastFence != null) {
            lastFence.await();
        }
    }

    void close() {
        timeline.close();
        try {
            if (chunks != null) {
                chunks.release();
            }
        } finally {
            queue.close();
        }
    }

    private Fence startRead(Span source, long start) {
        queue.read(source.memory(), source.offset() + start, chunk(start, source.bytes()));
        return mark();
    }

    private MemorySegment chunk(long start, long total) {
        return pinned(2 * CHUNK_BYTES).asSlice(start % (2 * CHUNK_BYTES), Math.min(CHUNK_BYTES, total - start));
    }

    private MemorySegment pinned(long bytes) {
        PluginMemory present = chunks;
        if (present == null || present.hostView().orElseThrow().byteSize() < bytes) {
            chunks = device.allocatePinned(Math.max(2 * CHUNK_BYTES, Long.highestOneBit(2 * bytes - 1)));
            if (present != null) {
                releases.submit("staging memory", present::release);
            }
        }
        return requireNonNull(chunks).hostView().orElseThrow();
    }

    private Fence mark() {
        lastFence = timeline.mark(Fence.Purpose.CALL, new Batch());
        return lastFence;
    }
}
