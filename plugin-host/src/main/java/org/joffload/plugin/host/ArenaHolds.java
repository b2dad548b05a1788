package org.joffload.plugin.host;

import static java.lang.foreign.ValueLayout.ADDRESS;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.List;
import org.joffload.KernelFaultException;
import org.joffload.plugin.common.Downcalls;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the arenas of the application's segments open while a kernel uses their bare addresses. Closing one then throws, and a
 * kernel whose arena has closed since it was queued does not start.
 *
 * <p>The JDK holds an arena open only for a native call that is given one of its segments. So the work is done in such a
 * call, whose native function leads straight back to Java.
 */
final class ArenaHolds {
    private static final class Work {
        private final Runnable action;
        private @Nullable Throwable failure;

        private Work(Runnable action) {
            this.action = action;
        }
    }

    private static final ScopedValue<Work> WORK = ScopedValue.newInstance();

    // The way back keeps this class loaded, so it is freed with the device.
    private @Nullable Arena ofStub;
    private @Nullable MethodHandle roundTrip;

    void runHolding(List<MemorySegment> segments, Runnable action) {
        if (segments.isEmpty()) {
            action.run();
            return;
        }
        MemorySegment segment = segments.getFirst();
        Work work = new Work(() -> runHolding(segments.subList(1, segments.size()), action));
        ScopedValue.where(WORK, work).run(() -> callWith(segment));
        if (work.failure != null) {
            throw Downcalls.unchecked(work.failure);
        }
    }

    synchronized void close() {
        if (ofStub != null) {
            ofStub.close();
        }
    }

    private void callWith(MemorySegment segment) {
        try {
            roundTrip().invokeExact(segment);
        } catch (IllegalStateException closed) {
            throw new KernelFaultException(
                    "a kernel did not run on host:0: the arena of a segment that it uses was closed first", closed);
        } catch (Throwable e) {
            throw Downcalls.unchecked(e);
        }
    }

    @SuppressWarnings("restricted")
    private synchronized MethodHandle roundTrip() throws ReflectiveOperationException {
        if (roundTrip == null) {
            Linker linker = Linker.nativeLinker();
            FunctionDescriptor signature = FunctionDescriptor.ofVoid(ADDRESS);
            MethodHandle back = MethodHandles.lookup().findStatic(ArenaHolds.class, "doWork", signature.toMethodType());
            ofStub = Arena.ofShared();
            roundTrip = linker.downcallHandle(linker.upcallStub(back, signature, ofStub), signature);
        }
        return roundTrip;
    }

    /** An exception that left this would end the JVM. */
    @SuppressWarnings({"UnusedMethod", "UnusedVariable"})
    private static void doWork(MemorySegment held) {
        Work work = WORK.get();
        try {
            work.action.run();
        } catch (Throwable e) {
            work.failure = e;
        }
    }
}
