package org.joffload.loader.device;

import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.joffload.spi.PluginMemory;
import org.jspecify.annotations.Nullable;

/** What a graph's steps use, each thing once, so that a replay's checks do not grow with the steps. They allocate nothing. */
final class GraphUses {
    private final Resource[] used;
    private final Resource[] written;
    // They can close while their memory stays open.
    private final ManagedBuffer[] views;
    private final HiddenParameters[] translated;
    private final List<Object> leases;

    private GraphUses(Builder builder) {
        used = builder.leases.keySet().toArray(Resource[]::new);
        written = builder.written.toArray(Resource[]::new);
        views = builder.views.toArray(ManagedBuffer[]::new);
        translated = builder.translated.toArray(HiddenParameters[]::new);
        leases = List.copyOf(builder.leases.values());
    }

    void useOn(long queueBit) {
        for (ManagedBuffer view : views) {
            view.checkOpen();
        }
        for (Resource resource : used) {
            resource.useOn(queueBit);
        }
        Reclaimer.keepUntilHere(leases);
    }

    void noteWrites(Batch batch) {
        for (Resource resource : written) {
            batch.writes(resource);
        }
    }

    /** Has a queue watch for the faults of the translated kernels, and returns its record if there are any. */
    @Nullable
    PluginMemory watchWith(FaultWatch faults) {
        PluginMemory record = null;
        for (HiddenParameters kernel : translated) {
            record = faults.watch(kernel);
        }
        return record;
    }

    List<Resource> programs() {
        return Stream.of(used)
                .filter(resource -> resource.kind() == Resource.Kind.MODULE)
                .toList();
    }

    static final class Builder {
        private final Map<Resource, Object> leases = new LinkedHashMap<>();
        private final Set<Resource> written = new LinkedHashSet<>();
        private final Set<ManagedBuffer> views = new LinkedHashSet<>();
        private final Set<HiddenParameters> translated = new LinkedHashSet<>();

        void kernel(ManagedKernel kernel, boolean runs) {
            leases.putIfAbsent(kernel.program(), kernel);
            HiddenParameters hidden = kernel.hidden();
            if (runs && hidden != null) {
                translated.add(hidden);
            }
        }

        void memory(Span span, boolean isWritten) {
            leases.putIfAbsent(span.owner(), span.lease());
            if (isWritten) {
                written.add(span.owner());
            }
        }

        void view(ManagedBuffer view) {
            views.add(view);
        }

        GraphUses build() {
            return new GraphUses(this);
        }
    }
}
