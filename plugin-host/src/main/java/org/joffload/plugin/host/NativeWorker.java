package org.joffload.plugin.host;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.joffload.OutOfDeviceMemoryException;
import org.jspecify.annotations.Nullable;

/** What a thread needs while it runs native kernels: a stack, and the {@code Worker} struct of {@code launch.h}. */
final class NativeWorker {
    private static final long GUARD_BYTES = 1 << 20;

    // The address and size of the fibres' stacks.
    private final MemorySegment state = Arena.ofAuto().allocate(JAVA_LONG, 2);
    private @Nullable MemorySegment stack;

    /** The application's threads may have little stack left, and running out of it in native code ends the JVM. */
    void run(HostKernel kernel, MemorySegment launch) {
        if (KernelThreads.includeThisOne()) {
            NativeCalls.runBlocks(kernel, launch, state);
            return;
        }
        if (stack == null) {
            stack = newStack();
        }
        NativeCalls.runBlocksOnStack(kernel, launch, state, stack.address() + stack.byteSize());
    }

    void close() {
        if (state.getAtIndex(JAVA_LONG, 0) != 0) {
            NativeCalls.unmap(state.getAtIndex(JAVA_LONG, 0), state.getAtIndex(JAVA_LONG, 1));
        }
        if (stack != null && NativeCalls.protect(stack.asSlice(0, GUARD_BYTES), true)) {
            NativeCalls.free(stack);
        }
    }

    /** A kernel that overruns it meets the guard, and not other data. */
    private static MemorySegment newStack() {
        MemorySegment memory = NativeCalls.allocate(GUARD_BYTES + KernelThreads.STACK_BYTES, GUARD_BYTES)
                .orElseThrow(() -> new OutOfDeviceMemoryException("the system has no room for a kernel's stack"));
        var _ = NativeCalls.protect(memory.asSlice(0, GUARD_BYTES), false);
        return memory;
    }
}
