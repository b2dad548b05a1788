package org.joffload;

import java.lang.foreign.MemorySegment;

/** Pinned host memory: the only kind that a {@link DeviceQueue} copies asynchronously. */
public interface HostBuffer extends AutoCloseable {
    /** Returns the memory. Any thread may use it until this buffer closes. */
    MemorySegment segment();

    /** Invalidates the segment, and frees the memory once queued copies are done with it. Does not wait. */
    @Override
    void close();
}
