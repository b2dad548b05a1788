package org.joffload.plugin.host;

import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntConsumer;
import org.joffload.KernelFaultException;
import org.joffload.plugin.common.cpu.RedZone;
import org.joffload.spi.LaunchRequest;

/** Runs launches, each on as many threads as pay off. */
final class Workers {
    private final HugeMemory huge;
    private final int threads;
    private final Helpers helpers;
    private final WorkerPool scratch;
    private final ArenaHolds arenas = new ArenaHolds();
    private volatile boolean mayMeetWrapped;

    Workers(HugeMemory huge, int threads) {
        this.huge = huge;
        this.threads = threads;
        helpers = new Helpers(threads - 1);
        scratch = new WorkerPool(threads);
    }

    /** From here on, launches are searched for the application's own memory. */
    void expectWrappedMemory() {
        mayMeetWrapped = true;
    }

    /** Returns when every block has run. */
    void run(LaunchRequest launch, LaunchRecord record) {
        if (mayMeetWrapped) {
            arenas.runHolding(wrappedSegmentsOf(launch), () -> runBlocks(launch, record));
        } else {
            runBlocks(launch, record);
        }
    }

    /** Returns one for each arena. */
    private static List<MemorySegment> wrappedSegmentsOf(LaunchRequest launch) {
        Map<MemorySegment.Scope, MemorySegment> byScope = new HashMap<>();
        for (int parameter : ((CpuKernel) launch.kernel()).pointers()) {
            if (launch.memory(parameter) instanceof HostMemory memory && memory.isWrapped()) {
                byScope.put(memory.segment().scope(), memory.segment());
            }
        }
        return List.copyOf(byScope.values());
    }

    private void runBlocks(LaunchRequest launch, LaunchRecord record) {
        if (launch.kernel() instanceof JvmKernel kernel) {
            JvmKernel.Blocks blocks = kernel.blocksOf(launch, threads);
            share(launch, kernel.pace(), blocks.count(), _ -> blocks.run());
            blocks.throwFailure();
            return;
        }
        HostKernel kernel = (HostKernel) launch.kernel();
        boolean looksBrief = kernel.pace().looksBrief(launch.shape().items().volume());
        long blocks = record.prepare(launch, threads, looksBrief ? 1 : threads, huge.largest());
        if (!kernel.checksItself()) {
            record.overruns().watch(kernel.info(), launch);
        }
        share(launch, kernel.pace(), blocks, party -> runParts(kernel, record, party));
        Optional<String> overrun =
                kernel.checksItself() ? Optional.empty() : record.overruns().find(kernel.info());
        Optional<String> fault = record.fault();
        if (fault.isPresent() || overrun.isPresent()) {
            throw new KernelFaultException("kernel " + kernel.info().name() + " faulted on host:0"
                    + fault.map(place -> " in " + place).orElse("")
                    + overrun.map(what -> ": it " + what + RedZone.ADVICE).orElse(""));
        }
    }

    void freeScratch() {
        scratch.renew();
    }

    void close() {
        helpers.close();
        arenas.close();
        freeScratch();
    }

    private void share(LaunchRequest launch, Pace pace, long blocks, IntConsumer work) {
        int parties = (int) Math.min(threads, blocks);
        if (parties == 1) {
            work.accept(0);
            return;
        }
        long items = launch.shape().items().volume();
        boolean looksBrief = pace.looksBrief(items);
        Share share = new Share(work, parties);
        try {
            helpers.offer(share, looksBrief);
        } finally {
            // Also if no thread could be started, since others may have joined.
            runOwnPart(share, pace, items, !looksBrief || pace.isTimingDue());
        }
    }

    private void runOwnPart(Share share, Pace pace, long items, boolean timed) {
        long start = timed ? System.nanoTime() : 0;
        try {
            share.runAsOwner();
        } finally {
            helpers.withdraw(share);
        }
        if (timed) {
            pace.note(items, (System.nanoTime() - start) * share.partiesInAll());
        } else if (share.hasAsked()) {
            pace.noteLong();
        }
    }

    /** The launch's own thread takes the parts in order, so a block that waits for earlier ones always gets its turn. */
    private void runParts(HostKernel kernel, LaunchRecord record, int party) {
        for (int step = 0; step < record.parts(); step++) {
            int part = (party + step) % record.parts();
            if (record.hasBlocksLeft(part)) {
                runNative(kernel, record, part);
                record.stopIfFaulted(part);
            }
        }
    }

    private void runNative(HostKernel kernel, LaunchRecord record, int part) {
        NativeWorker worker = scratch.take();
        String trap = null;
        try {
            trap = worker.run(kernel, record.struct(part));
        } finally {
            if (trap == null) {
                scratch.give(worker);
            } else {
                record.noteTrap(part, trap);
                // The kernel may have damaged its thread-local variables, or filled the stack.
                worker.close();
            }
        }
    }
}
