package org.joffload.plugin.common.gpu;

import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicLong;
import org.joffload.OffloadException;
import org.joffload.spi.Marker;

/** The events of one device. Those that are not timed are reused, since each wait for a queue takes one. */
final class GpuEvents {
    private static final int DISABLE_TIMING = 2;
    private static final int MAX_SPARE = 64;

    private final GpuContext context;
    private final BlockingQueue<Long> spare = new LinkedBlockingQueue<>(MAX_SPARE);
    private final AtomicLong recorded = new AtomicLong();

    GpuEvents(GpuContext context) {
        this.context = context;
    }

    Recorded record(long stream, boolean timed) {
        Commands commands = context.commands();
        Long reused = timed ? null : spare.poll();
        long event = reused != null ? reused : create(timed);
        try {
            context.run(commands.recordEvent(), event, stream);
        } catch (OffloadException e) {
            destroy(event);
            throw e;
        }
        return new Recorded(event, timed, recorded.incrementAndGet());
    }

    void close() {
        for (Long event = spare.poll(); event != null; event = spare.poll()) {
            destroy(event);
        }
    }

    private long create(boolean timed) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment event = arena.allocate(JAVA_LONG);
            context.run(context.commands().createEvent(), event.address(), timed ? 0 : DISABLE_TIMING);
            return event.get(JAVA_LONG, 0);
        }
    }

    private void destroy(long event) {
        GpuContext.release(() -> context.run(context.commands().destroyEvent(), event));
    }

    /** An event in a stream. */
    final class Recorded implements Marker {
        private final long event;
        private final boolean timed;
        private final long number;

        private Recorded(long event, boolean timed, long number) {
            this.event = event;
            this.timed = timed;
            this.number = number;
        }

        long event() {
            return event;
        }

        @Override
        public boolean isDone() {
            try {
                // After an error, await() is what tells whether the work has failed.
                return context.call(() -> context.commands().queryEvent().status(event)) != DriverError.NOT_READY;
            } catch (OffloadException e) {
                return true;
            }
        }

        @Override
        public void await() {
            GpuContext.insist(() -> context.run(context.commands().awaitEvent(), event));
        }

        @Override
        public long nanosSince(Marker earlier) {
            if (!(earlier instanceof Recorded start)) {
                return -earlier.nanosSince(this);
            }
            // Drivers promise a time only from the earlier event to the later.
            if (start.number > number) {
                return -start.nanosSince(this);
            }
            try (Arena arena = Arena.ofConfined()) {
                MemorySegment millis = arena.allocate(JAVA_FLOAT);
                context.run(context.commands().elapsedTime(), millis.address(), start.event, event);
                return Math.round(millis.get(JAVA_FLOAT, 0) * 1e6);
            }
        }

        @Override
        public void release() {
            if (timed || !spare.offer(event)) {
                destroy(event);
            }
        }
    }
}
