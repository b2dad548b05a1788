package org.joffload.plugin.host;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import org.joffload.OutOfDeviceMemoryException;
import org.joffload.plugin.common.cpu.Libc;
import org.joffload.plugin.common.cpu.Pages;
import org.jspecify.annotations.Nullable;

/**
 * The thread-local variables of a loaded library, among them its shared memory and the values that it keeps across
 * barriers. The C library would keep a copy for each thread that ever ran a kernel. So a {@link NativeWorker} has the
 * copy, and {@code traps.c} lends it to the thread.
 *
 * @param module the dynamic linker's number for the library
 * @param initial the first values of those that have any
 * @param bytes the size of all
 */
record ThreadLocals(long module, MemorySegment initial, long bytes) {
    /** One copy, with the struct of {@code traps.c} that describes it. */
    record Block(MemorySegment struct, long mapping, long mappedBytes) {
        long address() {
            return struct.address();
        }

        void free() {
            Pages.unmap(mapping, mappedBytes);
        }
    }

    // The slots of a thread's table have had their present form since glibc 2.26, which also brought this function.
    private static final boolean CAN_BE_LENT = Libc.find("gnu_get_libc_version") != 0
            && Libc.find("reallocarray") != 0
            && Libc.find("__tls_get_addr") != 0;

    // On both sides, for a kernel that strays a little from its shared memory.
    private static final long SLACK_BYTES = 256 << 10;

    private static final int LAZY_IF_LOADED = 0x1 | 0x4;
    private static final int ASK_FOR_MODULE = 9;
    // Places in ELF's header, and in the header of a segment.
    private static final long SEGMENTS = 32;
    private static final long SEGMENT_COUNT = 56;
    private static final long SEGMENT_HEADER_BYTES = 56;
    private static final int THREAD_LOCAL_SEGMENT = 7;
    private static final long ADDRESS = 16;
    private static final long FILE_BYTES = 32;
    private static final long MEMORY_BYTES = 40;
    private static final long ALIGNMENT = 48;

    /** Takes a library that has been loaded from a file. Returns null if its variables are left to the C library. */
    static @Nullable ThreadLocals of(Path file, MemorySegment elf) {
        long first = elf.get(JAVA_LONG_UNALIGNED, SEGMENTS);
        for (int index = 0; CAN_BE_LENT && index < elf.get(JAVA_SHORT_UNALIGNED, SEGMENT_COUNT); index++) {
            MemorySegment header = elf.asSlice(first + index * SEGMENT_HEADER_BYTES);
            if (header.get(JAVA_INT_UNALIGNED, 0) == THREAD_LOCAL_SEGMENT
                    && header.get(JAVA_LONG_UNALIGNED, ALIGNMENT) <= Pages.BYTES) {
                return ofSegment(file, header);
            }
        }
        return null;
    }

    Block newBlock() {
        long mappedBytes = bytes + 2 * SLACK_BYTES;
        long mapping = Pages.map(mappedBytes);
        if (mapping == 0) {
            throw new OutOfDeviceMemoryException(
                    "the system has no room for " + bytes + " bytes of a kernel's scratch memory");
        }
        long start = mapping + SLACK_BYTES;
        Libc.MEMORY.asSlice(start).copyFrom(initial);
        return new Block(Arena.ofAuto().allocateFrom(JAVA_LONG, module, 0, start, bytes), mapping, mappedBytes);
    }

    private static @Nullable ThreadLocals ofSegment(Path file, MemorySegment header) {
        try (Arena arena = Arena.ofConfined()) {
            long library =
                    Libc.call("dlopen", arena.allocateFrom(file.toString()).address(), LAZY_IF_LOADED);
            if (library == 0) {
                return null;
            }
            MemorySegment module = arena.allocate(JAVA_LONG);
            var _ = Libc.call("dlinfo", library, ASK_FOR_MODULE, module.address());
            // The handle points at the address where the library lies.
            long start = Libc.wordAt(library) + header.get(JAVA_LONG_UNALIGNED, ADDRESS);
            var _ = Libc.call("dlclose", library);
            return new ThreadLocals(
                    module.get(JAVA_LONG, 0),
                    Libc.MEMORY.asSlice(start, header.get(JAVA_LONG_UNALIGNED, FILE_BYTES)),
                    header.get(JAVA_LONG_UNALIGNED, MEMORY_BYTES));
        }
    }
}
