package org.joffload.spi;

import java.lang.foreign.MemorySegment;

/**
 * A binary and its record.
 *
 * @param info all that the dispatcher needs to know about the binary
 * @param bytes the binary, on the heap
 * @param unit in a file that was linked from several sources, the number of the one that it came from; otherwise 0. A
 *     program has the best image of each unit
 */
public record Image(ImageInfo info, MemorySegment bytes, int unit) {
    /** Makes the bytes read-only. */
    public Image {
        bytes = bytes.asReadOnly();
    }

    /** Describes a binary that is a whole program. */
    public Image(ImageInfo info, MemorySegment bytes) {
        this(info, bytes, 0);
    }

    /** Returns this image as one of a unit. */
    public Image inUnit(int number) {
        return new Image(info, bytes, number);
    }
}
