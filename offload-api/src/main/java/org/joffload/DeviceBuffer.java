package org.joffload;

import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/**
 * Elements in device memory.
 *
 * <p>The reads and writes here block, and first wait for the queued work that uses the buffer. A read throws
 * the fault of a kernel that could have written there. A <b>view</b> shares its parent's memory and dies with it; closing a view leaves the parent open.
 */
public interface DeviceBuffer extends AutoCloseable {
    /** Returns the number of elements. */
    long count();

    /** Returns the layout of one element, such as {@link ValueLayout#JAVA_FLOAT}. */
    MemoryLayout element();

    /** Returns whether the two share a byte, as a buffer and a slice of it do. */
    boolean overlaps(DeviceBuffer other);

    /** Returns the size in bytes. */
    long byteSize();

    /**
     * Returns the address that kernels see.
     *
     * @throws OffloadException if the back end has no pointers, like OpenCL
     */
    long address();

    /**
     * Returns the vendor's handle, which is valid while this buffer is open: a {@code CUdeviceptr}, a {@code cl_mem}, or
     * on AMD GPUs and the host a {@link MemorySegment}. Use it within {@link DeviceQueue#runNative}.
     *
     * @throws IllegalArgumentException if there is none of that class; the message lists those that there are
     */
    <T> T unwrap(Class<T> type);

    /** Returns a view of {@code count} elements. */
    DeviceBuffer slice(long firstElement, long count);

    /** Returns a view of the same bytes as elements of another layout. */
    DeviceBuffer as(MemoryLayout element);

    /** Overwrites the buffer from a segment of the same size. */
    void copyFrom(MemorySegment source);

    /** Copies the buffer into a segment of the same size. */
    void copyTo(MemorySegment target);

    /** Copies the buffer into a new array. */
    byte[] toArray(ValueLayout.OfByte layout);

    /** Copies the buffer into a new array. */
    short[] toArray(ValueLayout.OfShort layout);

    /** Copies the buffer into a new array. */
    char[] toArray(ValueLayout.OfChar layout);

    /** Copies the buffer into a new array. */
    int[] toArray(ValueLayout.OfInt layout);

    /** Copies the buffer into a new array. */
    long[] toArray(ValueLayout.OfLong layout);

    /** Copies the buffer into a new array. */
    float[] toArray(ValueLayout.OfFloat layout);

    /** Copies the buffer into a new array. */
    double[] toArray(ValueLayout.OfDouble layout);

    /** Frees the memory once queued work is done with it. Does not wait. */
    @Override
    void close();
}
