package org.joffload.plugin.common.gpu;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.function.Supplier;
import org.joffload.plugin.common.Downcalls;
import org.jspecify.annotations.Nullable;

/** Keeps a virtual thread on its carrier, because a driver's current context belongs to the system's thread. */
@SuppressWarnings("restricted")
final class Carrier {
    private static final FunctionDescriptor NO_ARGUMENTS = FunctionDescriptor.ofVoid();

    private Carrier() {}

    static <T extends @Nullable Object> T pinned(Supplier<T> action) {
        if (!Thread.currentThread().isVirtual()) {
            return action.get();
        }
        // A thread with a native frame on its stack cannot be moved. An exception that reached that frame would end the
        // JVM.
        FutureTask<T> task = new FutureTask<>(action::get);
        try (Arena arena = Arena.ofConfined()) {
            MethodHandle run =
                    MethodHandles.publicLookup().findVirtual(Runnable.class, "run", MethodType.methodType(void.class));
            MemorySegment stub = Linker.nativeLinker().upcallStub(run.bindTo(task), NO_ARGUMENTS, arena);
            Linker.nativeLinker().downcallHandle(stub, NO_ARGUMENTS).invokeExact();
        } catch (Throwable e) {
            throw Downcalls.unchecked(e);
        }
        if (task.state() == Future.State.FAILED) {
            throw Downcalls.unchecked(task.exceptionNow());
        }
        return task.resultNow();
    }
}
