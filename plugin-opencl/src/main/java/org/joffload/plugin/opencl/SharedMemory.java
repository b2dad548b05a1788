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
import org.joffload.plugin.common.cpu.Libc;
import org.joffload.plugin.common.cpu.PaddedHeap;
import org.joffload.plugin.common.cpu.RedZone;
import org.jspecify.annotations.Nullable;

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

    private record Storage(cl_mem buffer, Runnable free) {}

    private final cl_context context;
    private final DeviceHealth health;
    private final PaddedHeap heap = new PaddedHeap();
    // Released by the runtime, while a library that was given the handle still retains it.
    private final List<Storage> retained = new ArrayList<>();
    private volatile boolean hasGiven;

    SharedMemory(cl_context context, DeviceHealth health) {
        this.health = health;
        this.context = context;
    }

    static boolean isOfferedBy(FoundDevice device) {
        InfoReader info = Setup.info(device.handle());
        return OpenClLibrary.SYMBOLS.orElseThrow().find("clSVMAlloc").isPresent()
                && HAS_THE_QUERY.matcher(info.text(CL.CL_DEVICE_VERSION)).matches()
                && (info.number(CL.CL_DEVICE_SVM_CAPABILITIES) & CL.CL_DEVICE_SVM_FINE_GRAIN_BUFFER) != 0;
    }

    /** Returns nothing if the driver gives none. It does not say why, which an ordinary allocation will. */
    Optional<OpenClMemory> allocate(long bytes) {
        long address = allocate(context.getNativePointer(), bytes);
        return address == 0
                ? Optional.empty()
                : Optional.of(over(Libc.MEMORY.asSlice(address, bytes), null, freeing(address)));
    }

    /** Likewise for a CPU device, with slack after it for a kernel that runs past its end. */
    Optional<OpenClMemory> allocatePadded(long bytes, boolean isPocl) {
        if (isPocl && isGiven()) {
            // Its kernels work on whatever memory they are given, with no copy.
            PaddedHeap.Allocation allocation = heap.allocate(bytes);
            return Optional.of(over(allocation.data(), allocation.redZone(), allocation.free()));
        }
        long address = allocate(context.getNativePointer(), bytes + PaddedHeap.LEAST_SLACK_BYTES);
        if (address == 0) {
            return allocate(bytes);
        }
        RedZone zone = new RedZone(Libc.MEMORY.asSlice(address, bytes + RedZone.BYTES));
        return Optional.of(over(Libc.MEMORY.asSlice(address, bytes), zone, freeing(address)));
    }

    /** A driver may offer shared memory and give none. The host must then keep out of its buffers. */
    private boolean isGiven() {
        if (!hasGiven) {
            long sample = allocate(context.getNativePointer(), 1);
            if (sample != 0) {
                free(context.getNativePointer(), sample);
                hasGiven = true;
            }
        }
        return hasGiven;
    }

    private Runnable freeing(long address) {
        return () -> free(context.getNativePointer(), address);
    }

    private OpenClMemory over(MemorySegment memory, @Nullable RedZone zone, Runnable free) {
        try {
            Storage storage = new Storage(Setup.createBufferOver(context, memory), free);
            Optional<MemorySegment> view = Optional.of(memory);
            // With no view, copies go through a queue, which tells of the loss.
            return new OpenClMemory(
                    storage.buffer(), () -> health.isLost() ? Optional.empty() : view, zone, () -> release(storage));
        } catch (RuntimeException e) {
            free.run();
            throw e;
        }
    }

    /** What another library retains even now keeps its storage for good. */
    synchronized void close() {
        retained.removeIf(this::tryFree);
        retained.forEach(storage -> Setup.release(storage.buffer()));
        heap.close();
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
        storage.free().run();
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
