package org.joffload.loader.memory;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.lang.foreign.MemoryLayout;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.joffload.loader.queue.Precondition;
import org.joffload.loader.values.Scalars;
import org.joffload.spi.Scalar;
import org.jspecify.annotations.Nullable;

/** Device memory as elements: what commands need to know of a user's buffer, or of a view. */
public abstract class Buffer implements Precondition {
    /**
     * What the bytes are taken to be.
     *
     * @param isTyped whether a pointer parameter's type must match; the bytes of a segment or a struct suit any
     */
    public record Content(MemoryLayout element, Optional<Scalar> scalar, boolean isTyped, boolean isReadOnly) {
        public static Content of(MemoryLayout element, boolean isReadOnly) {
            return new Content(element, Scalars.of(element), true, isReadOnly);
        }

        /** Without a primitive, it is untyped bytes. */
        public static Content of(Optional<Scalar> scalar, boolean isReadOnly) {
            MemoryLayout element = scalar.map(Scalars::layoutOf).orElse(JAVA_BYTE);
            return new Content(element, Scalars.of(element), scalar.isPresent(), isReadOnly);
        }

        /** Returns whether a pointer to that primitive may point here. */
        public boolean holds(Scalar pointee) {
            return !isTyped || (scalar.isPresent() && Scalars.areHeldAlike(scalar.get(), pointee));
        }
    }

    /** What the buffer dies with, and what to say then. */
    public record Parent(BooleanSupplier isOpen, String whenClosed) {}

    protected final Span span;
    protected final Content content;
    private final @Nullable Parent parent;
    private volatile boolean closed;

    protected Buffer(Span span, Content content, @Nullable Parent parent) {
        this.span = span;
        this.content = content;
        this.parent = parent;
    }

    public final Content content() {
        return content;
    }

    /** Returns whether it can close while its memory's resource stays open. A command must then {@link #check} it. */
    public final boolean hasParent() {
        return parent != null;
    }

    /** Returns whether its memory belongs to another library. */
    public abstract boolean isWrapped();

    public final Span span() {
        check();
        return span;
    }

    public final Span writableSpan() {
        if (content.isReadOnly()) {
            throw new IllegalArgumentException("cannot write to a global that is const; drop the const in its source");
        }
        return span();
    }

    @Override
    public final void check() {
        if (!isOpen()) {
            throw new IllegalStateException(parent != null ? parent.whenClosed() : "the buffer is closed");
        }
    }

    protected final boolean isOpen() {
        return !closed
                && span.owner().isOpen()
                && (parent == null || parent.isOpen().getAsBoolean());
    }

    protected final void markClosed() {
        closed = true;
    }
}
