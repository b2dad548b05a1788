package org.joffload.loader.device;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.joffload.DeviceBuffer;
import org.joffload.OffloadException;
import org.joffload.spi.PluginMemory;
import org.joffload.spi.Scalar;
import org.jspecify.annotations.Nullable;

/** A buffer, or a view of a buffer, a global or mapped data. */
final class ManagedBuffer implements DeviceBuffer {
    /** What the bytes are taken to be. */
    enum Content {
        /** Elements, which a pointer parameter's type must match. */
        TYPED,
        /** Bytes of a segment or a struct, which suit any pointer. */
        UNTYPED
    }

    private static final int MAX_ARRAY_LENGTH = Integer.MAX_VALUE - 8;

    private final Span span;
    private final MemoryLayout element;
    private final Content content;
    private final Optional<Scalar> scalar;
    private final boolean readOnly;
    // Null for the buffer that owns the memory.
    private final @Nullable BooleanSupplier parentIsOpen;
    private volatile boolean closed;

    private ManagedBuffer(
            Span span,
            MemoryLayout element,
            Content content,
            boolean readOnly,
            @Nullable BooleanSupplier parentIsOpen) {
        this.span = span;
        this.element = element;
        this.content = content;
        this.scalar = Scalars.of(element);
        this.readOnly = readOnly;
        this.parentIsOpen = parentIsOpen;
    }

    static ManagedBuffer allocate(DeviceCore device, MemoryLayout element, long bytes, Consumer<Span> initialise) {
        return owning(device.allocate(bytes, "the buffer", initialise), element);
    }

    private static ManagedBuffer owning(Span span, MemoryLayout element) {
        span.owner().closeWhenDropped(span.lease());
        return new ManagedBuffer(span, element, Content.TYPED, false, null);
    }

    static ManagedBuffer wrap(DeviceCore device, Object handle, MemoryLayout element, long bytes) {
        PluginMemory memory = device.plugin().wrap(handle, bytes);
        long alignment = Math.min(element.byteAlignment(), Long.BYTES);
        if (memory.address().orElse(0) % alignment != 0) {
            memory.release();
            throw new IllegalArgumentException(
                    "cannot wrap the memory as " + element + ": it must start at a multiple of " + alignment);
        }
        Resource owner = Resource.open(device, Resource.Kind.MEMORY, "the buffer", memory::release);
        return owning(Span.whole(owner, memory, bytes), element);
    }

    /** Returns a view of memory that something else owns. Without a primitive, it is untyped bytes. */
    static ManagedBuffer view(Span span, Optional<Scalar> scalar, boolean readOnly, BooleanSupplier ownerIsOpen) {
        MemoryLayout element = scalar.map(Scalars::layoutOf).orElse(JAVA_BYTE);
        return new ManagedBuffer(
                span, element, scalar.isPresent() ? Content.TYPED : Content.UNTYPED, readOnly, ownerIsOpen);
    }

    static ManagedBuffer of(DeviceBuffer buffer) {
        return Handles.own(ManagedBuffer.class, buffer, "a buffer");
    }

    boolean isView() {
        return parentIsOpen != null;
    }

    Span span() {
        checkOpen();
        return span;
    }

    private Span escapingSpan() {
        span().owner().keepWhenDropped();
        Reclaimer.keepUntilHere(this);
        return span;
    }

    void checkOpen() {
        if (!isOpen()) {
            throw new IllegalStateException(isView() ? "the view, or its parent, is closed" : "the buffer is closed");
        }
    }

    Span writableSpan() {
        if (readOnly) {
            throw new IllegalArgumentException("cannot write to a global that is const; drop the const in its source");
        }
        return span();
    }

    MemoryLayout element() {
        return element;
    }

    boolean isReadOnly() {
        return readOnly;
    }

    /** Returns whether a pointer to that primitive may point here. */
    boolean holds(Scalar pointee) {
        return content == Content.UNTYPED || (scalar.isPresent() && Scalars.areHeldAlike(scalar.get(), pointee));
    }

    boolean isOpen() {
        return !closed && span.owner().isOpen() && (parentIsOpen == null || parentIsOpen.getAsBoolean());
    }

    @Override
    public long count() {
        return span.bytes() / element.byteSize();
    }

    @Override
    public long byteSize() {
        return span.bytes();
    }

    @Override
    public long address() {
        long base = escapingSpan()
                .memory()
                .address()
                .orElseThrow(() -> new OffloadException("the buffers of " + span.device() + " have no address"));
        return base + span.offset();
    }

    @Override
    public <T> T unwrap(Class<T> type) {
        return Handles.unwrap(type, escapingSpan().memory().handles(span.offset(), span.bytes()), this);
    }

    @Override
    public DeviceBuffer slice(long firstElement, long count) {
        if (firstElement < 0 || count < 0 || firstElement > count() - count) {
            throw new IllegalArgumentException(
                    "cannot slice " + count + " elements from element " + firstElement + ": the buffer has " + count());
        }
        Span part = span().slice(firstElement * element.byteSize(), count * element.byteSize());
        return new ManagedBuffer(part, element, content, readOnly, this::isOpen);
    }

    @Override
    public DeviceBuffer as(MemoryLayout other) {
        var _ = Sizes.count(other, span.bytes());
        long alignment = Scalars.of(other).map(Scalar::size).orElse(1);
        if (span.start() % alignment != 0) {
            throw new IllegalArgumentException("cannot view a slice at byte " + span.offset() + " as " + other
                    + ": it must start at a multiple of " + alignment);
        }
        return new ManagedBuffer(span(), other, Content.TYPED, readOnly, this::isOpen);
    }

    @Override
    public void copyFrom(MemorySegment source) {
        Sizes.checkEqual(source.byteSize(), span.bytes());
        HostRange.checkAccessible(source);
        span.device().gate().run(() -> writableSpan().write(source));
    }

    @Override
    public void copyTo(MemorySegment target) {
        Sizes.checkEqual(span.bytes(), target.byteSize());
        HostRange.checkAccessible(target);
        HostRange.checkWritable(target);
        span.device().gate().run(() -> span().read(target));
    }

    @Override
    public byte[] toArray(ValueLayout.OfByte layout) {
        return toArray(layout, byte[]::new, MemorySegment::ofArray);
    }

    @Override
    public short[] toArray(ValueLayout.OfShort layout) {
        return toArray(layout, short[]::new, MemorySegment::ofArray);
    }

    @Override
    public char[] toArray(ValueLayout.OfChar layout) {
        return toArray(layout, char[]::new, MemorySegment::ofArray);
    }

    @Override
    public int[] toArray(ValueLayout.OfInt layout) {
        return toArray(layout, int[]::new, MemorySegment::ofArray);
    }

    @Override
    public long[] toArray(ValueLayout.OfLong layout) {
        return toArray(layout, long[]::new, MemorySegment::ofArray);
    }

    @Override
    public float[] toArray(ValueLayout.OfFloat layout) {
        return toArray(layout, float[]::new, MemorySegment::ofArray);
    }

    @Override
    public double[] toArray(ValueLayout.OfDouble layout) {
        return toArray(layout, double[]::new, MemorySegment::ofArray);
    }

    private <A> A toArray(ValueLayout layout, IntFunction<A> newArray, Function<A, MemorySegment> asSegment) {
        long length = Sizes.count(layout, span().bytes());
        if (length > MAX_ARRAY_LENGTH) {
            throw new IllegalArgumentException(length + " elements do not fit in an array; use slice or copyTo");
        }
        A array = newArray.apply((int) length);
        span.device().gate().run(() -> span().readIntoNew(asSegment.apply(array)));
        return array;
    }

    @Override
    public void close() {
        closed = true;
        if (!isView()) {
            span.device().gate().runIfOpen(span.owner()::close);
        }
    }

    @Override
    public String toString() {
        String elements = scalar.map(type -> Scalars.javaName(type) + "s").orElse("elements of " + element);
        return "a buffer of " + count() + " " + elements + " on " + span.device();
    }
}
