package org.joffload.plugin.opencl;

import org.jocl.CL;
import org.joffload.OffloadException;
import org.joffload.spi.Marker;

/**
 * The event of a marker command.
 *
 * @param commands how many were queued since the marker before it
 * @param earlier their events, where the queue keeps them
 * @param inspection throws what their kernels have done wrong unknown to the driver; see {@link KernelWatch}
 */
record OpenClMarker(
        long event, DeviceHealth health, Patience patience, long commands, CommandEvents earlier, Runnable inspection)
        implements Marker {
    /** Work that failed has ended too, and so has work that the driver can no longer tell of. */
    @Override
    public boolean isDone() {
        return Commands.stateOf(event) <= CL.CL_COMPLETE;
    }

    @Override
    public void await() {
        int status = patience.await(commands, this::isDone, () -> Commands.await(event));
        inspection.run();
        int ofEarlier = earlier.firstFailure();
        if (ofEarlier != CL.CL_SUCCESS) {
            throw health.afterFailedWork("clWaitForEvents", ofEarlier);
        }
        if (status != CL.CL_SUCCESS) {
            // The wait says only that a command failed. Its event says how.
            int state = Commands.stateOf(event);
            throw health.afterFailedWork("clWaitForEvents", state < CL.CL_COMPLETE ? state : status);
        }
        health.check();
    }

    @Override
    public long nanosSince(Marker start) {
        try {
            return Commands.endNanos(event) - Commands.endNanos(((OpenClMarker) start).event);
        } catch (OffloadException e) {
            throw health.afterFailedCall(e);
        }
    }

    @Override
    public void release() {
        earlier.release();
        Commands.releaseEvent(event);
    }
}
