package org.joffload.plugin.opencl;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jocl.CL;
import org.jocl.cl_context;
import org.jocl.cl_mem;
import org.joffload.plugin.common.Downcalls;

/**
 * Buffers over fine-grained shared virtual memory, which OpenCL 2.0 lets the host read and write between commands. On a
 * CPU device that is as fast for kernels, and spares copies and zeroing a command and a wait. Elsewhere it is the only
 * memory that a kernel can store to while the host has it in view.
 */
final class SharedMemory {
    private static final Pattern HAS_THE_QUERY = Pattern.compile("OpenCL [2-9].*");

    // In a class of their own, because an OpenCL 1.2 library lacks them.
    private static final class Calls {
        static final MethodHandle ALLOCATE =
                Commands.function("clSVMAlloc", JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_INT);
        static final MethodHandle FREE = Commands.link("clSVMFree", FunctionDescriptor.ofVoid(JAVA_LONG, JAVA_LONG));
    }

    private record Storage(cl_mem buffer, long address) {}

    private final cl_context context;
    // Released by the runtime, while a library that was given the handle still retains it.
    private final List<Storage> retained = new ArrayList<>();

    SharedMemory(cl_context context) {
        this.context = context;
    }

    static boolean isOfferedBy(FoundDevice device) {
        InfoReader info = Setup.info(device.handle());
        return OpenClLibrary.SYMBOLS.orElseThrow().find("clSVMAlloc").isPresent()
                && HAS_THE_QUERY.matcher(info.text(CL.CL_DEVICE_VERSION)).matches()
                && (info.number(CL.CL_DEVICE_SVM_CAPABILITIES) & CL.CL_DEVICE_SVM_FINE_GRAIN_BUFFER) != 0;
    }

    /** Returns nothing if the driver gives none. It does not say why, which an ordinary allocation will. */
    @SuppressWarnings("restricted")
    Optional<OpenClMemory> allocate(long bytes) {
        long address = allocate(context.getNativePointer(), bytes);
        if (address == 0) {
            return Optional.empty();
        }
        try {
            MemorySegment memory = MemorySegment.ofAddress(address).reinterpret(bytes);
            Storage storage = new Storage(Setup.createBufferOver(context, memory), address);
            return Optional.of(new OpenClMemory(storage.buffer(), Optional.of(memory), () -> release(storage)));
        } catch (RuntimeException e) {
            free(context.getNativePointer(), address);
            throw e;
        }
    }

    /** What another library retains even now keeps its storage for good. */
    synchronized void close() {
        retained.removeIf(this::tryFree);
        retained.forEach(storage -> Setup.release(storage.buffer()));
    }

    private synchronized void release(Storage storage) {
        retained.add(storage);
        retained.removeIf(this::tryFree);
    }

    private boolean tryFree(Storage storage) {
        if (Setup.info(storage.buffer()).number(CL.CL_MEM_REFERENCE_COUNT) > 1) {
            return false;
        }
        Setup.release(storage.buffer());
        free(context.getNativePointer(), storage.address());
        return true;
    }

    private static long allocate(long context, long bytes) {
        try {
            // An alignment of 0 is that of the largest type.
            return (long) Calls.ALLOCATE.invokeExact(
                    context, CL.CL_MEM_READ_WRITE | CL.CL_MEM_SVM_FINE_GRAIN_BUFFER, bytes, 0);
        } catch (Throwable e) {
            throw Downcalls.unchecked(e);
        }
    }

    private static void free(long context, long address) {
        try {
            Calls.FREE.invokeExact(context, address);
        } catch (Throwable e) {
            throw Downcalls.unchecked(e);
        }
    }
}
