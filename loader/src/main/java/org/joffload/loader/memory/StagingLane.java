package org.joffload.loader.memory;

import static java.util.Objects.requireNonNull;

import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.ObjLongConsumer;
import org.joffload.OutOfDeviceMemoryException;
import org.joffload.loader.queue.Fence;
import org.joffload.loader.queue.Releases;
import org.joffload.loader.queue.Timeline;
import org.joffload.spi.PluginDevice;
import org.joffload.spi.PluginMemory;
import org.joffload.spi.PluginQueue;
import org.jspecify.annotations.Nullable;

/** A private queue and two pinned chunks: the CPU works on one while the device works on the other. One user at a time. */
final class StagingLane {
    // Nothing overlaps the first chunk, so there should be many; but each costs a wait.
    private static final int CHUNKS = 16;
    private static final long MIN_CHUNK_BYTES = 1 << 20;
    private static final long MAX_CHUNK_BYTES = 8 << 20;
    // Below this, one command and one copy on several threads take no longer than chunks would.
    private static final long MIN_OVERLAPPED_BYTES = 8 << 20;

    private final PluginDevice device;
    private final Releases releases;
    private final BulkCopier copier;
    private final PluginQueue queue;
    private final Timeline timeline;
    private @Nullable PluginMemory chunks;
    private @Nullable Fence lastFence;

    StagingLane(PluginDevice device, PluginQueue queue, Releases releases, BulkCopier copier) {
        this.releases = releases;
        this.copier = copier;
        this.device = device;
        this.queue = queue;
        timeline = new Timeline(queue);
    }

    void write(MemorySegment source, Span target) {
        Fence previous = null;
        for (long start = 0; start < target.bytes(); start += chunkBytes(target.bytes())) {
            MemorySegment chunk = chunk(start, target.bytes());
            copier.copy(source.asSlice(start, chunk.byteSize()), chunk);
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
        readChunks(source, (chunk, start) -> copier.copy(chunk, target.asSlice(start, chunk.byteSize())));
    }

    /** Hands over each chunk and its offset, in order, while the next is on its way. */
    void readChunks(Span source, ObjLongConsumer<MemorySegment> taker) {
        long step = chunkBytes(source.bytes());
        Fence next = startRead(source, 0);
        for (long start = 0; start < source.bytes(); start += step) {
            Fence current = next;
            if (start + step < source.bytes()) {
                next = startRead(source, start + step);
            }
            current.awaitSuccess();
            taker.accept(chunk(start, source.bytes()), start);
        }
    }

    /** Returns whether {@link #readWhole} can take so much. */
    boolean makeRoomForWhole(long bytes) {
        try {
            var _ = pinned(bytes);
            return true;
        } catch (OutOfDeviceMemoryException e) {
            return false;
        }
    }

    /** Whatever the driver throws, the target is as it was. */
    void readWhole(Span source, MemorySegment target) {
        MemorySegment staged = pinned(source.bytes()).asSlice(0, source.bytes());
        if (source.bytes() < MIN_OVERLAPPED_BYTES) {
            call(() -> queue.read(source.memory(), source.offset(), staged));
            copier.copy(staged, target);
            return;
        }
        try {
            overlapRead(source, staged, target);
        } finally {
            awaitIdle();
        }
    }

    /**
     * Keeping the old bytes is extra work, so it is done only in time that the CPU would spend waiting. Once the last
     * chunk has arrived nothing can fail, and the rest is copied plainly.
     */
    private void overlapRead(Span source, MemorySegment staged, MemorySegment target) {
        long step = chunkBytes(source.bytes());
        Deque<Fence> arrivals = new ArrayDeque<>();
        for (long start = 0; start < source.bytes(); start += step) {
            MemorySegment chunk = staged.asSlice(start, Math.min(step, source.bytes() - start));
            queue.read(source.memory(), source.offset() + start, chunk);
            arrivals.add(mark());
        }
        Fence last = arrivals.getLast();
        UndoableWrite write = new UndoableWrite(target, staged, copier);
        write.orUndo(() -> {
            while (!arrivals.isEmpty()) {
                arrivals.remove().awaitSuccess();
                last.poll();
                if (!last.hasPassed()) {
                    write.appendBySwap(step);
                }
            }
        });
        copier.copy(staged.asSlice(write.written()), target.asSlice(write.written()));
    }

    void zero(Span target) {
        call(() -> zero(target, queue));
    }

    static void zero(Span target, PluginQueue queue) {
        // Drivers fill faster with a wide pattern.
        int width = (int) Long.lowestOneBit(target.offset() | target.bytes() | Long.BYTES);
        queue.fill(target.memory(), target.offset(), target.bytes(), 0, width);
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
        long size = chunkBytes(total);
        return pinned(2 * size).asSlice(start % (2 * size), Math.min(size, total - start));
    }

    private static long chunkBytes(long total) {
        return Math.clamp(Long.highestOneBit(total / CHUNKS), MIN_CHUNK_BYTES, MAX_CHUNK_BYTES);
    }

    private MemorySegment pinned(long bytes) {
        PluginMemory present = chunks;
        if (present == null || present.hostView().orElseThrow().byteSize() < bytes) {
            chunks = device.allocatePinned(Math.max(2 * MIN_CHUNK_BYTES, Long.highestOneBit(2 * bytes - 1)));
            if (present != null) {
                releases.submit("staging memory", present::release);
            }
        }
        return requireNonNull(chunks).hostView().orElseThrow();
    }

    private void call(Runnable command) {
        lastFence = timeline.markCall(command);
        lastFence.awaitSuccess();
    }

    private Fence mark() {
        lastFence = timeline.mark();
        return lastFence;
    }
}
