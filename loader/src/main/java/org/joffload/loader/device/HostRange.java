package org.joffload.loader.device;

import java.lang.foreign.MemorySegment;
import java.util.Optional;
import org.joffload.spi.Scalar;

/**
 * Host data as a range of bytes.
 *
 * @param segment the bytes
 * @param scalar the element of an array; a segment has none
 */
record HostRange(MemorySegment segment, Optional<Scalar> scalar) {

    static boolean isHostData(Object value) {
        return value instanceof MemorySegment || Scalars.ofArray(value).isPresent();
    }

    static HostRange of(Object hostData) {
        Optional<Scalar> element = Scalars.ofArray(hostData);
        if (element.isPresent()) {
            return new HostRange(segmentOf(hostData, element.get()), element);
        }
        if (!(hostData instanceof MemorySegment segment)) {
            throw new IllegalArgumentException(
                    "host data is a MemorySegment or a primitive array other than boolean[]; got "
                            + hostData.getClass().getSimpleName());
        }
        checkAccessible(segment);
        return new HostRange(segment, element);
    }

    static void checkAccessible(MemorySegment segment) {
        if (!segment.scope().isAlive()) {
            throw new IllegalStateException("the segment's arena is closed");
        }
        if (!segment.isAccessibleBy(Thread.currentThread())) {
            throw new IllegalArgumentException("the segment is confined to another thread; use a shared arena");
        }
    }

    static void checkWritable(MemorySegment segment) {
        if (segment.isReadOnly()) {
            throw new IllegalArgumentException("cannot copy from the device into a read-only segment");
        }
    }

    private static MemorySegment segmentOf(Object array, Scalar element) {
        return switch (element) {
            case FLOAT -> MemorySegment.ofArray((float[]) array);
            case INT32 -> MemorySegment.ofArray((int[]) array);
            case DOUBLE -> MemorySegment.ofArray((double[]) array);
            case INT64 -> MemorySegment.ofArray((long[]) array);
            case INT16 -> MemorySegment.ofArray((short[]) array);
            case UINT16 -> MemorySegment.ofArray((char[]) array);
            default -> MemorySegment.ofArray((byte[]) array);
        };
    }

    /** Returns the address of native memory, or the offset into an array. */
    long start() {
        return segment.address();
    }

    long end() {
        return start() + bytes();
    }

    long bytes() {
        return segment.byteSize();
    }

    /** Works for read-only heap segments too, which do not tell their array. */
    boolean overlaps(HostRange other) {
        return segment.asOverlappingSlice(other.segment).isPresent();
    }

    /** The ranges must overlap. */
    boolean contains(HostRange other) {
        return start() <= other.start() && other.end() <= end();
    }

    @Override
    public String toString() {
        if (scalar.isPresent()) {
            return Scalars.javaName(scalar.get()) + "[" + bytes() / scalar.get().size() + "] (bytes 0 to " + end()
                    + ")";
        }
        return segment.isNative()
                ? "a segment at 0x" + Long.toHexString(start()) + " to 0x" + Long.toHexString(end())
                : "a segment at bytes " + start() + " to " + end() + " of an array";
    }
}
