package org.joffload.plugin.host;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.IdentityHashMap;
import java.util.List;
import org.joffload.plugin.common.cpu.KernelStack;
import org.joffload.plugin.common.cpu.Libc;
import org.joffload.plugin.common.cpu.Pages;
import org.joffload.plugin.common.cpu.TrapCode;
import org.jspecify.annotations.Nullable;

/**
 * All the scratch memory that a thread needs while it runs native kernels: a stack, the {@code Worker} struct of {@code
 * launch.h} with the fibres' stacks, and each library's thread-local variables. A thread borrows it for one launch.
 */
final class NativeWorker {
    // Each holds the address and size of the fibres' stacks. Those with guards between them are laid out differently.
    private final MemorySegment guarded = Arena.ofAuto().allocate(JAVA_LONG, 2);
    private final MemorySegment unguarded = Arena.ofAuto().allocate(JAVA_LONG, 2);
    private final @Nullable KernelStack stack =
            TrapCode.isAvailable() ? new KernelStack(KernelThreads.STACK_BYTES) : null;
    private final IdentityHashMap<ThreadLocals, ThreadLocals.Block> blocks = new IdentityHashMap<>();
    private final int generation;
    private @Nullable ThreadLocals lastLocals;
    private long lastBlock;

    NativeWorker(int generation) {
        this.generation = generation;
    }

    int generation() {
        return generation;
    }

    /** Runs blocks until none is left. Returns what made one trap, if anything did. */
    @Nullable
    String run(HostKernel kernel, MemorySegment launch, boolean mayTrap) {
        MemorySegment state = kernel.guardsFibres() ? guarded : unguarded;
        if (stack == null) {
            var _ = Libc.call(kernel.entry(), launch.address(), state.address());
            return null;
        }
        long block = blockFor(kernel.threadLocals());
        return stack.run(kernel.entry(), launch.address(), state.address(), block, mayTrap);
    }

    @SuppressWarnings("ReferenceEquality")
    private long blockFor(@Nullable ThreadLocals locals) {
        if (locals != lastLocals) {
            lastBlock = locals == null
                    ? 0
                    : blocks.computeIfAbsent(locals, ThreadLocals::newBlock).address();
            lastLocals = locals;
        }
        return lastBlock;
    }

    void close() {
        for (MemorySegment state : List.of(guarded, unguarded)) {
            if (state.getAtIndex(JAVA_LONG, 0) != 0) {
                Pages.unmap(state.getAtIndex(JAVA_LONG, 0), state.getAtIndex(JAVA_LONG, 1));
            }
        }
        blocks.values().forEach(ThreadLocals.Block::free);
        if (stack != null) {
            stack.close();
        }
    }
}
