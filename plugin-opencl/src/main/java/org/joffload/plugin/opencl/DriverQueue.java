package org.joffload.plugin.opencl;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.jocl.cl_command_queue;
import org.joffload.OffloadException;

/**
 * The driver's side of a queue. Timing every command slows PoCL's launches by about a twelfth, and cannot be switched on
 * later. So there a queue starts untimed, and its work moves to a timed one when that is first needed.
 */
final class DriverQueue {
    private final OpenClDevice device;
    // The last is in use. Releasing a busy queue may block, so the other is kept.
    private final List<cl_command_queue> queues = new ArrayList<>();
    private long handle;
    private boolean isTimed;

    DriverQueue(OpenClDevice device) {
        this.device = device;
        isTimed = !device.found().isPocl();
        use(Setup.createQueue(device.context(), device.found().handle(), isTimed));
    }

    long handle() {
        return handle;
    }

    /** Returns the queue that stays in use from now on. */
    cl_command_queue makeTimed() {
        if (!isTimed) {
            cl_command_queue timed =
                    Setup.createQueue(device.context(), device.found().handle(), true);
            try {
                holdBackForEarlierWork(timed);
            } catch (OffloadException e) {
                Setup.release(timed);
                throw e;
            }
            use(timed);
            isTimed = true;
        }
        return queues.getLast();
    }

    void release() {
        queues.forEach(Setup::release);
    }

    private void use(cl_command_queue queue) {
        queues.add(queue);
        handle = queue.getNativePointer();
    }

    private void holdBackForEarlierWork(cl_command_queue next) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment end = arena.allocate(JAVA_LONG);
            Commands.mark(handle, end.address());
            try {
                Commands.flush(handle);
                Commands.barrier(next.getNativePointer(), end.address());
            } finally {
                Commands.releaseEvent(end.get(JAVA_LONG, 0));
            }
        }
    }
}
