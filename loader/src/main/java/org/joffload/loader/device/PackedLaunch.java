package org.joffload.loader.device;

import static java.util.Objects.requireNonNull;

import java.lang.foreign.MemorySegment;
import java.util.List;
import org.joffload.Grid;
import org.joffload.Launch;
import org.joffload.loader.trace.Activity;
import org.joffload.spi.LaunchRequest;
import org.joffload.spi.LaunchShape;
import org.joffload.spi.PluginKernel;
import org.joffload.spi.PluginMemory;
import org.jspecify.annotations.Nullable;

/** A checked launch: the user's {@link Launch} and the plugin's {@link LaunchRequest}. Immutable. */
final class PackedLaunch implements Launch, LaunchRequest {
    private final ManagedKernel kernel;
    private final Grid grid;
    // Null for an empty grid.
    private final @Nullable LaunchShape shape;
    private final byte[] bytes;
    private final MemorySegment values;
    private final @Nullable Span[] spans;
    // They can close while their memory stays open.
    private final ManagedBuffer[] views;

    // For a translated kernel: the request for the queue that was used last.
    private volatile @Nullable TranslatedLaunch translated;

    PackedLaunch(
            ManagedKernel kernel,
            Grid grid,
            @Nullable LaunchShape shape,
            byte[] bytes,
            @Nullable Span[] spans,
            ManagedBuffer[] views) {
        this.views = views;
        this.kernel = kernel;
        this.grid = grid;
        this.shape = shape;
        this.bytes = bytes;
        this.values = MemorySegment.ofArray(bytes).asReadOnly();
        this.spans = spans;
    }

    byte[] copyOfValues() {
        return bytes.clone();
    }

    PackedLaunch withValues(byte[] changed) {
        return new PackedLaunch(kernel, grid, shape, changed, spans, views);
    }

    /** Returns whether all of its memory is still open. */
    boolean isUsable() {
        for (ManagedBuffer view : views) {
            if (!view.isOpen()) {
                return false;
            }
        }
        for (Span span : spans) {
            if (span != null && !span.owner().isOpen()) {
                return false;
            }
        }
        return true;
    }

    DeviceCore device() {
        return kernel.device();
    }

    /** Returns what the plugin is given. It allocates nothing while the launch stays with one queue. */
    LaunchRequest requestFor(FaultWatch faults) {
        HiddenParameters hidden = kernel.hidden();
        return hidden == null ? this : complete(hidden, faults.watch(hidden));
    }

    /** Like {@link #requestFor}, for the only launch of a batch. */
    LaunchRequest requestAlone(FaultWatch faults, Batch batch) {
        HiddenParameters hidden = kernel.hidden();
        return hidden == null ? this : complete(hidden, faults.watchAlone(hidden, batch));
    }

    @SuppressWarnings("ReferenceEquality")
    private LaunchRequest complete(HiddenParameters hidden, PluginMemory record) {
        TranslatedLaunch request = translated;
        if (request == null || request.faultRecord() != record) {
            request = hidden.complete(this, bytes, grid, record);
            translated = request;
        }
        return request;
    }

    Activity activity() {
        return new Activity.Launch(kernel.info().name(), grid, device().id());
    }

    boolean isEmpty() {
        return shape == null;
    }

    void useOn(long queueBit) {
        for (ManagedBuffer view : views) {
            view.checkOpen();
        }
        kernel.program().useOn(queueBit);
        Reclaimer.keepUntilHere(kernel);
        for (Span span : spans) {
            if (span != null) {
                span.useOn(queueBit);
            }
        }
    }

    void noteWrites(Batch batch) {
        for (int index = 0; index < spans.length; index++) {
            Span span = spans[index];
            if (span != null && !kernel.layout().parameter(index).readOnly()) {
                batch.writes(span.owner());
            }
        }
    }

    /** Tells a graph what {@link #useOn} and {@link #noteWrites} would note. */
    void addTo(GraphUses.Builder uses) {
        uses.kernel(kernel, !isEmpty());
        List.of(views).forEach(uses::view);
        for (int index = 0; index < spans.length; index++) {
            Span span = spans[index];
            if (span != null) {
                uses.memory(
                        span, !isEmpty() && !kernel.layout().parameter(index).readOnly());
            }
        }
    }

    /** A table may have changed since the launch was bound. */
    void checkConstants() {
        kernel.checkConstants();
    }

    @Override
    public void run() {
        checkConstants();
        device().gate().run(() -> device().defaultQueue().run(this));
    }

    @Override
    public PluginKernel kernel() {
        return kernel.plugin();
    }

    @Override
    public LaunchShape shape() {
        return requireNonNull(shape);
    }

    @Override
    public MemorySegment values() {
        return values;
    }

    @Override
    public @Nullable PluginMemory memory(int parameter) {
        Span span = spans[parameter];
        return span == null || span.bytes() == 0 ? null : span.memory();
    }

    @Override
    public long offset(int parameter) {
        Span span = spans[parameter];
        return span == null ? 0 : span.offset();
    }

    @Override
    public long byteSize(int parameter) {
        Span span = spans[parameter];
        return span == null ? 0 : span.bytes();
    }

    @Override
    public String toString() {
        return kernel.info().name() + " over " + grid;
    }
}
