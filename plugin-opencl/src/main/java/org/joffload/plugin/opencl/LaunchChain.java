package org.joffload.plugin.opencl;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/**
 * Keeps launches of kernels with one name from overlapping, on whatever queues they are. PoCL 3.1 aborts the process if
 * two with different grids do: it then miscounts the references to their code.
 */
final class LaunchChain {
    private final MemorySegment events = Arena.ofAuto().allocate(JAVA_LONG, 2);
    private long lastQueue;

    synchronized void launch(long queue, long kernel, int dimensions, long items, long block, MemorySegment eventOut) {
        long last = events.getAtIndex(JAVA_LONG, 0);
        long after = last != 0 && queue != lastQueue ? events.address() : 0;
        Commands.launch(queue, kernel, dimensions, items, block, after, events.address() + Long.BYTES);
        release();
        events.setAtIndex(JAVA_LONG, 0, events.getAtIndex(JAVA_LONG, 1));
        lastQueue = queue;
        if (eventOut.address() != 0) {
            long event = events.getAtIndex(JAVA_LONG, 0);
            Commands.retainEvent(event);
            eventOut.set(JAVA_LONG, 0, event);
        }
    }

    synchronized void release() {
        long last = events.getAtIndex(JAVA_LONG, 0);
        events.setAtIndex(JAVA_LONG, 0, 0);
        if (last != 0) {
            Commands.releaseEvent(last);
        }
    }
}
