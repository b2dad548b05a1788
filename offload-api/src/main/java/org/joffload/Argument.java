package org.joffload;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.lang.foreign.MemorySegment;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A kernel argument that is neither a number nor data behind a pointer. Immutable. */
public final class Argument {
    private final @Nullable MemorySegment value;
    private final int localBytes;

    private Argument(@Nullable MemorySegment value, int localBytes) {
        this.value = value;
        this.localBytes = localBytes;
    }

    /** Returns a struct or vector, passed by value. Its bytes are copied now, and must have the parameter's size. */
    public static Argument byValue(MemorySegment struct) {
        return new Argument(MemorySegment.ofArray(struct.toArray(JAVA_BYTE)).asReadOnly(), 0);
    }

    /** Returns memory for an OpenCL {@code __local} pointer: that many bytes for each block. */
    public static Argument local(int bytes) {
        if (bytes <= 0) {
            throw new IllegalArgumentException("local memory needs at least 1 byte: got " + bytes);
        }
        return new Argument(null, bytes);
    }

    /** Returns the bytes given to {@link #byValue}, or nothing for local memory. */
    public Optional<MemorySegment> value() {
        return Optional.ofNullable(value);
    }

    /** Returns the size given to {@link #local}, or 0 for a value. */
    public int localBytes() {
        return localBytes;
    }

    @Override
    public String toString() {
        return value == null
                ? "Argument.local(" + localBytes + ")"
                : "Argument.byValue of " + value.byteSize() + " bytes";
    }
}
