package org.joffload.tests.deferred;

import java.lang.foreign.MemorySegment;
import java.util.Deque;
import java.util.Optional;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import org.joffload.spi.LaunchRequest;
import org.joffload.spi.LaunchShape;
import org.joffload.spi.Marker;
import org.joffload.spi.PluginKernel;
import org.joffload.spi.PluginMemory;
import org.joffload.spi.PluginQueue;
import org.joffload.tests.deferred.DeferredDevice.Entry;
import org.joffload.tests.deferred.DeferredDevice.Memory;

/** Stores its commands. A thread that waits for a marker runs them up to there, and no further. */
final class DeferredQueue implements PluginQueue {
    // Polling for this long is a way to wait.
    private static final int POLLS_OF_A_WAIT = 1000;

    private final DeferredDevice device;
    private final PluginQueue real;
    private final boolean canHold;
    private final Deque<Runnable> commands = new ConcurrentLinkedDeque<>();
    private final ReentrantLock running = new ReentrantLock();

    DeferredQueue(DeferredDevice device, PluginQueue real, boolean canHold) {
        this.device = device;
        this.real = real;
        this.canHold = canHold;
    }

    @Override
    public void launch(LaunchRequest launch) {
        Entry entry = (Entry) launch.kernel();
        defer(() -> device.checkLive(entry.module()), () -> real.launch(new OnHost(launch, entry.real())));
    }

    @Override
    public void copy(PluginMemory from, long fromOffset, PluginMemory to, long toOffset, long bytes) {
        defer(
                () -> device.checkLive(from) && device.checkLive(to),
                () -> real.copy(unwrap(from), fromOffset, unwrap(to), toOffset, bytes));
    }

    @Override
    public void write(MemorySegment from, PluginMemory to, long toOffset) {
        defer(() -> device.checkPinned(from) && device.checkLive(to), () -> real.write(from, unwrap(to), toOffset));
    }

    @Override
    public void read(PluginMemory from, long fromOffset, MemorySegment to) {
        defer(() -> device.checkLive(from) && device.checkPinned(to), () -> real.read(unwrap(from), fromOffset, to));
    }

    @Override
    public void fill(PluginMemory memory, long offset, long bytes, long pattern, int patternBytes) {
        defer(() -> device.checkLive(memory), () -> real.fill(unwrap(memory), offset, bytes, pattern, patternBytes));
    }

    @Override
    public Marker mark(boolean timed) {
        Point point = device.track(new Point());
        defer(() -> true, point::reach);
        return point;
    }

    @Override
    public void waitFor(Marker marker) {
        defer(() -> device.checkLive(this), ((Point) marker)::runUpToHere);
        device.checkLive(marker);
    }

    @Override
    public Optional<Runnable> hold() {
        if (!canHold) {
            return Optional.empty();
        }
        Semaphore resumed = new Semaphore(0);
        defer(() -> true, resumed::acquireUninterruptibly);
        return Optional.of(resumed::release);
    }

    @Override
    public void close() {
        Violations.check(commands.isEmpty(), "a queue was closed with work in it");
        device.untrack(this);
        real.close();
    }

    private void defer(BooleanSupplier isStillValid, Runnable command) {
        device.checkLive(this);
        commands.add(() -> {
            if (isStillValid.getAsBoolean()) {
                command.run();
            }
        });
    }

    private static PluginMemory unwrap(PluginMemory memory) {
        return ((Memory) memory).real;
    }

    private final class Point implements Marker {
        private final AtomicInteger polls = new AtomicInteger();
        private volatile Marker reached;
        private volatile RuntimeException failure;

        void reach() {
            Marker marker = real.mark(true);
            try {
                marker.await();
            } catch (RuntimeException e) {
                failure = e;
            }
            reached = marker;
        }

        // It never blocks on the lock: the thread that has it may pass this point and then wait for ours.
        void runUpToHere() {
            while (reached == null) {
                if (running.tryLock()) {
                    try {
                        if (reached == null) {
                            commands.removeFirst().run();
                        }
                    } finally {
                        running.unlock();
                    }
                } else {
                    LockSupport.parkNanos(10_000);
                }
            }
        }

        @Override
        public boolean isDone() {
            if (polls.incrementAndGet() == POLLS_OF_A_WAIT) {
                Thread.ofPlatform().daemon().start(this::runUpToHere);
            }
            return device.checkLive(this) && reached != null;
        }

        @Override
        public void await() {
            runUpToHere();
            device.checkLive(this);
            if (failure != null) {
                throw failure;
            }
        }

        @Override
        public long nanosSince(Marker earlier) {
            device.checkLive(this);
            device.checkLive(earlier);
            return reached.nanosSince(((Point) earlier).reached);
        }

        @Override
        public void release() {
            Violations.check(reached != null, "a marker was released before it was done");
            device.untrack(this);
        }
    }

    /** The host plugin reads addresses from the values, and has no use for the allocations. */
    private record OnHost(LaunchRequest request, PluginKernel kernel) implements LaunchRequest {
        @Override
        public LaunchShape shape() {
            return request.shape();
        }

        @Override
        public MemorySegment values() {
            return request.values();
        }

        @Override
        public PluginMemory memory(int parameter) {
            PluginMemory memory = request.memory(parameter);
            return memory == null ? null : unwrap(memory);
        }

        @Override
        public long offset(int parameter) {
            return request.offset(parameter);
        }

        @Override
        public long byteSize(int parameter) {
            return request.byteSize(parameter);
        }
    }
}
