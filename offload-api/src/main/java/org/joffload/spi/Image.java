package org.joffload.spi;

import java.lang.foreign.MemorySegment;

/**
 * A binary and its record.
 *
 * @param info all that the dispatcher needs to know about the binary
 * @param bytes the binary, on the heap
 */
public record Image(ImageInfo info, MemorySegment bytes) {
    /** Makes the bytes read-only. */
    public Image {
        bytes = bytes.asReadOnly();
    }
}
