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
    /** Whether the bytes can be written, and why not. */
    public enum Access {
        WRITABLE,
        CONST_GLOBAL,
        READ_ONLY_SEGMENT
    }

    /**
     * What the bytes are taken to be.
     *
     * @param isTyped whether a pointer parameter's type must match; the bytes of a segment or a struct suit any
     */
    public record Content(MemoryLayout element, Optional<Scalar> scalar, boolean isTyped, Access access) {
        public static Content of(MemoryLayout element, Access access) {
            return new Content(element, Scalars.of(element), true, access);
        }

        /** Without a primitive, it is untyped bytes. */
        public static Content of(Optional<Scalar> scalar, boolean isConstGlobal) {
            MemoryLayout element = scalar.map(Scalars::layoutOf).orElse(JAVA_BYTE);
            Access access = isConstGlobal ? Access.CONST_GLOBAL : Access.WRITABLE;
            return new Content(element, Scalars.of(element), scalar.isPresent(), access);
        }

        public boolean isReadOnly() {
            return access != Access.WRITABLE;
        }

        /** Returns why a parameter that may be written does not take this read-only content. */
        public String whyNotForWriting() {
            return access == Access.CONST_GLOBAL
                    ? "it is a const global, and the parameter is not const"
                    : "it wraps a read-only segment, and the kernel may write to this parameter";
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
        return switch (content.access()) {
            case WRITABLE -> span();
            case CONST_GLOBAL ->
                throw new IllegalArgumentException(
                        "cannot write to a global that is const; drop the const in its source");
            case READ_ONLY_SEGMENT ->
                throw new IllegalArgumentException(
                        "cannot write to a buffer that wraps a read-only segment; wrap one that can be written, or upload a copy");
        };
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
