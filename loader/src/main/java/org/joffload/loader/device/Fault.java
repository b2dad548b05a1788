package org.joffload.loader.device;

import java.util.concurrent.atomic.AtomicBoolean;
import org.joffload.DeviceLostException;
import org.joffload.KernelFaultException;
import org.joffload.OffloadException;
import org.joffload.OutOfDeviceMemoryException;

/** A failure of queued work, on its way to a caller. */
final class Fault {
    private final RuntimeException failure;
    private final AtomicBoolean reported = new AtomicBoolean();

    Fault(RuntimeException failure) {
        this.failure = failure;
    }

    /** Returns the same failure, for the users of another queue. */
    Fault unreportedCopy() {
        return new Fault(failure);
    }

    boolean isReported() {
        return reported.get();
    }

    void markReported() {
        reported.set(true);
    }

    /** Throws unless some caller has been told already. */
    void reportOnce() {
        if (!reported.getAndSet(true)) {
            report();
        }
    }

    /** Throws a new exception each time: it has the caller's stack, and can be suppressed by an earlier one. */
    void report() {
        markReported();
        throw switch (failure) {
            case KernelFaultException _ -> new KernelFaultException(message(), failure);
            case DeviceLostException _ -> new DeviceLostException(message(), failure);
            case OutOfDeviceMemoryException _ -> new OutOfDeviceMemoryException(message(), failure);
            default -> new OffloadException(message(), failure);
        };
    }

    String message() {
        return String.valueOf(failure.getMessage());
    }
}
