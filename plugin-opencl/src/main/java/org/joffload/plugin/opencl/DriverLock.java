package org.joffload.plugin.opencl;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;

/**
 * Makes all OpenCL calls of the process take turns, once Oclgrind has been found among its platforms: unlike what the
 * standard demands, it is not thread-safe. Otherwise this costs nothing.
 */
final class DriverLock {
    private static final ReentrantLock LOCK = new ReentrantLock();
    private static volatile boolean engaged;

    private DriverLock() {}

    /** Called for each platform during discovery, which comes before {@link Commands} makes its handles. */
    static void engageFor(String platformName) {
        if (platformName.equals("Oclgrind")) {
            engaged = true;
        }
    }

    static boolean isEngaged() {
        return engaged;
    }

    static <T> T call(Supplier<T> call) {
        if (!engaged) {
            return call.get();
        }
        LOCK.lock();
        try {
            return call.get();
        } finally {
            LOCK.unlock();
        }
    }

    /** Returns a handle that holds the lock during the call, if the lock is engaged. */
    static MethodHandle guard(MethodHandle call) {
        if (!engaged) {
            return call;
        }
        MethodHandle passResult =
                MethodHandles.dropArguments(MethodHandles.identity(call.type().returnType()), 0, Throwable.class);
        MethodHandle unlocking =
                MethodHandles.tryFinally(call, MethodHandles.foldArguments(passResult, onLock("unlock")));
        return MethodHandles.foldArguments(unlocking, onLock("lock"));
    }

    private static MethodHandle onLock(String method) {
        try {
            return MethodHandles.lookup().bind(LOCK, method, MethodType.methodType(void.class));
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("ReentrantLock has no " + method, e);
        }
    }
}
