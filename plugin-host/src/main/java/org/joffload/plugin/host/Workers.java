package org.joffload.plugin.host;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.util.Deque;
import java.util.Objects;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Phaser;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.joffload.KernelFaultException;
import org.joffload.spi.LaunchRequest;

/**
 * Spreads a launch over the CPU. The queue's own thread starts on the blocks at once, and helpers join in as they come
 * free, so one queue's long kernel cannot stop another queue.
 */
final class Workers {
    private static final long STACK_BYTES = 16 << 20;
    private static final long IDLE_SECONDS = 5;
    // The Worker struct of launch.h: the address and size of the fibres' stacks.
    private static final MemoryLayout STATE = MemoryLayout.sequenceLayout(2, JAVA_LONG);

    private final int threads;
    private final ExecutorService helpers;
    private final Deque<MemorySegment> idleStates = new ConcurrentLinkedDeque<>();

    Workers(int threads) {
        this.threads = threads;
        helpers = newThreads("joffload-host-worker", Math.max(1, threads - 1));
    }

    /** Returns threads that can run kernels. They start on demand and end when idle. */
    static ExecutorService newThreads(String name, int count) {
        ThreadPoolExecutor pool = new ThreadPoolExecutor(
                count,
                count,
                IDLE_SECONDS,
                TimeUnit.SECONDS,
                new LinkedBlockingQueue<>(),
                Thread.ofPlatform()
                        .name(name)
                        .daemon()
                        .stackSize(STACK_BYTES)
                        .inheritInheritableThreadLocals(false)
                        .factory());
        pool.allowCoreThreadTimeOut(true);
        return pool;
    }

    /** Returns when every block has run. */
    void run(LaunchRequest launch, LaunchRecord record) {
        if (launch.kernel() instanceof JvmKernel kernel) {
            JvmKernel.Blocks blocks = kernel.blocksOf(launch, threads);
            share(blocks.count(), blocks::run);
            blocks.throwFailure();
            return;
        }
        HostKernel kernel = (HostKernel) launch.kernel();
        long blocks = record.prepare(launch, threads);
        MemorySegment memory = record.memory();
        share(blocks, () -> runNative(kernel, memory));
        record.fault().ifPresent(fault -> {
            throw new KernelFaultException("kernel " + kernel.name() + " faulted on host:0 in " + fault);
        });
    }

    /** Runs the work, which claims blocks until none is left, on this thread and on helpers. */
    private void share(long blocks, Runnable work) {
        // It terminates when the last party leaves, and then turns away helpers that come too late.
        Phaser parties = new Phaser(1);
        for (long helper = 1; helper < Math.min(threads, blocks); helper++) {
            helpers.execute(() -> {
                if (parties.register() == 0) {
                    takePart(work, parties);
                }
            });
        }
        takePart(work, parties);
        parties.awaitAdvance(0);
    }

    void close() {
        helpers.close();
        for (MemorySegment state : idleStates) {
            if (state.getAtIndex(JAVA_LONG, 0) != 0) {
                NativeCalls.unmap(state.getAtIndex(JAVA_LONG, 0), state.getAtIndex(JAVA_LONG, 1));
            }
        }
    }

    private static void takePart(Runnable work, Phaser parties) {
        try {
            work.run();
        } finally {
            parties.arriveAndDeregister();
        }
    }

    private void runNative(HostKernel kernel, MemorySegment launch) {
        MemorySegment state = Objects.requireNonNullElseGet(
                idleStates.poll(), () -> Arena.ofAuto().allocate(STATE));
        try {
            NativeCalls.runBlocks(kernel, launch, state);
        } finally {
            idleStates.push(state);
        }
    }
}
