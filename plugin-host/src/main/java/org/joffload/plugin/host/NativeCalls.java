package org.joffload.plugin.host;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.Optional;
import org.joffload.plugin.common.Downcalls;

/** The host plugin's downcalls. */
@SuppressWarnings("restricted")
final class NativeCalls {
    private static final MethodHandle ALIGNED_ALLOC =
            Downcalls.libc("aligned_alloc", FunctionDescriptor.of(JAVA_LONG, JAVA_LONG, JAVA_LONG));
    private static final MethodHandle FREE = Downcalls.libc("free", FunctionDescriptor.ofVoid(JAVA_LONG));
    private static final MethodHandle MUNMAP =
            Downcalls.libc("munmap", FunctionDescriptor.ofVoid(JAVA_LONG, JAVA_LONG));
    private static final MethodHandle ENTRY =
            Linker.nativeLinker().downcallHandle(FunctionDescriptor.ofVoid(ADDRESS, ADDRESS));

    private NativeCalls() {}

    /** Returns nothing if there is no room. */
    static Optional<MemorySegment> allocate(long bytes, long alignment) {
        try {
            long address = (long) ALIGNED_ALLOC.invokeExact(alignment, Math.ceilDiv(bytes, alignment) * alignment);
            return address == 0
                    ? Optional.empty()
                    : Optional.of(MemorySegment.ofAddress(address).reinterpret(bytes));
        } catch (Throwable e) {
            throw Downcalls.unchecked(e);
        }
    }

    static void free(MemorySegment memory) {
        try {
            FREE.invokeExact(memory.address());
        } catch (Throwable e) {
            throw Downcalls.unchecked(e);
        }
    }

    static void unmap(long address, long bytes) {
        try {
            MUNMAP.invokeExact(address, bytes);
        } catch (Throwable e) {
            throw Downcalls.unchecked(e);
        }
    }

    static void runBlocks(HostKernel kernel, MemorySegment launch, MemorySegment worker) {
        try {
            ENTRY.invokeExact(MemorySegment.ofAddress(kernel.entry()), launch, worker);
        } catch (Throwable e) {
            throw Downcalls.unchecked(e);
        }
    }
}
