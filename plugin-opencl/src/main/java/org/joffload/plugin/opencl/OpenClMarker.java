package org.joffload.plugin.opencl;

import org.jocl.CL;
import org.joffload.DeviceInfo;
import org.joffload.KernelFaultException;
import org.joffload.OutOfDeviceMemoryException;
import org.joffload.spi.Marker;

/**
 * The event of a marker command.
 *
 * @param commands how many were queued since the marker before it
 */
record OpenClMarker(long event, DeviceInfo device, Patience patience, long commands) implements Marker {
    @Override
    public boolean isDone() {
        return Commands.hasEnded(event);
    }

    @Override
    public void await() {
        int status = patience.await(commands, this::isDone, () -> Commands.await(event));
        if (status != CL.CL_SUCCESS) {
            String message = "work on " + device.id() + " failed: " + Status.describe("clWaitForEvents", status);
            throw status == CL.CL_MEM_OBJECT_ALLOCATION_FAILURE
                    ? new OutOfDeviceMemoryException(message)
                    : new KernelFaultException(message);
        }
    }

    @Override
    public long nanosSince(Marker earlier) {
        return Commands.endNanos(event) - Commands.endNanos(((OpenClMarker) earlier).event);
    }

    @Override
    public void release() {
        Commands.releaseEvent(event);
    }
}
