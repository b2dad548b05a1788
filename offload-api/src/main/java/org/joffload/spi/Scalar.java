package org.joffload.spi;

/** A primitive type of kernel code. */
public enum Scalar {
    BOOL(1),
    INT8(1),
    UINT8(1),
    INT16(2),
    UINT16(2),
    INT32(4),
    UINT32(4),
    INT64(8),
    UINT64(8),
    /** Any 16-bit float, which Java holds as the bits of a {@code short}. */
    HALF(2),
    FLOAT(4),
    DOUBLE(8);

    private final int size;

    Scalar(int size) {
        this.size = size;
    }

    /** Returns the size in bytes. */
    public int size() {
        return size;
    }
}
