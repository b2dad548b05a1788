package org.joffload.plugin.opencl;

import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jocl.CL;
import org.joffload.DeviceInfo;
import org.joffload.DeviceKind;
import org.joffload.DeviceLostException;
import org.joffload.KernelFaultException;
import org.joffload.OffloadException;
import org.joffload.OutOfDeviceMemoryException;
import org.joffload.plugin.common.cpu.RedZone;
import org.jspecify.annotations.Nullable;

/**
 * Decides when a device is lost, and keeps the first cause.
 *
 * <p>OpenCL has no code for a loss. It says that once a command has been terminated, no queue of the context need work
 * again. Nor does a new queue that works prove anything: Rusticl fails each later command of the old one, and the reset of
 * a GPU may have wiped its memory. So work that fails loses the device, unless that is a CPU, which has no reset.
 * A CPU device is lost when the processor traps one of its kernels, which may have written anywhere before that.
 */
final class DeviceHealth {
    private final String id;
    private final boolean canBeLost;
    private final long idleQueue;
    private final AtomicReference<@Nullable OffloadException> firstFault = new AtomicReference<>();

    DeviceHealth(DeviceInfo device, long idleQueue) {
        id = device.id();
        canBeLost = device.kind() != DeviceKind.CPU;
        this.idleQueue = idleQueue;
    }

    boolean canBeLost() {
        return canBeLost;
    }

    boolean isLost() {
        return firstFault.get() != null;
    }

    void loseToTrap(String what) {
        firstFault.compareAndSet(null, new KernelFaultException(what));
    }

    KernelFaultException afterOverrun(String what) {
        return new KernelFaultException("work on " + id + " faulted: " + what + RedZone.ADVICE);
    }

    void check() {
        OffloadException fault = firstFault.get();
        if (fault != null) {
            throw lostTo(fault);
        }
    }

    <T> T call(Supplier<T> calls) {
        check();
        try {
            return calls.get();
        } catch (OffloadException e) {
            throw afterFailedCall(e);
        }
    }

    /** A dead context refuses calls with the codes of a full one. Only the dead one cannot finish an idle queue. */
    OffloadException afterFailedCall(OffloadException failure) {
        if (canBeLost && firstFault.get() == null && Commands.tryFinish(idleQueue) != CL.CL_SUCCESS) {
            firstFault.compareAndSet(null, failure);
        }
        OffloadException fault = firstFault.get();
        return fault == null ? failure : lostTo(fault);
    }

    OffloadException afterFailedWork(String call, int status) {
        String failure = Status.describe(call, status);
        String message = "work on " + id + " failed: " + failure;
        if (status == CL.CL_MEM_OBJECT_ALLOCATION_FAILURE) {
            return afterFailedCall(new OutOfDeviceMemoryException(message));
        }
        if (!canBeLost) {
            return new KernelFaultException(message);
        }
        OffloadException fault = new OffloadException(failure);
        OffloadException earlier = firstFault.compareAndExchange(null, fault);
        return lostTo(earlier == null ? fault : earlier);
    }

    private DeviceLostException lostTo(OffloadException fault) {
        String advice = fault instanceof KernelFaultException
                ? "A runtime that is opened anew can use it again"
                : "A kernel may have faulted; OFFLOAD_BLOCKING=on shows which";
        return new DeviceLostException(id + " is lost: " + fault.getMessage() + ". " + advice, fault);
    }
}
