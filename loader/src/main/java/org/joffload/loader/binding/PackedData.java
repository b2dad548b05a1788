package org.joffload.loader.binding;

import static java.util.Objects.requireNonNull;

import java.lang.foreign.MemorySegment;
import java.lang.reflect.Array;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.joffload.Mapping;
import org.joffload.internal.objects.Layout;
import org.joffload.internal.objects.PackedArray;
import org.joffload.internal.objects.RowPool;
import org.joffload.loader.mapping.HostRange;
import org.jspecify.annotations.Nullable;

/** The columns that stand in for one array of objects or of arrays. They stay the same arrays when it is packed again. */
final class PackedData {
    private PackedArray packed;
    private @Nullable List<Object> columns;

    PackedData(PackedArray packed) {
        this.packed = packed;
    }

    /** An element that is not copied in is never looked at. A row is, for its length. */
    static boolean toleratesNull(PackedArray.Gap gap, @Nullable Mapping mapping) {
        return mapping != null && !mapping.copiesIn() && gap.level().stored() != Layout.NO_COLUMN;
    }

    static String describe(PackedArray.Gap gap) {
        return "its " + (gap.level().arrayType().componentType().isArray() ? "row " : "element ") + gap.where()
                + " is null";
    }

    /** Returns where a row lies among its pool's elements. */
    static MemorySegment sliceFor(Object row, RowPool pool, Object elements) {
        HostRange whole = HostRange.of(elements);
        long size = whole.scalar().orElseThrow().size();
        return whole.segment().asSlice(requireNonNull(pool.offsetOf(row)) * size, Array.getLength(row) * size);
    }

    PackedArray packed() {
        return packed;
    }

    /** No row may join its pools after this. */
    Object column(int column) {
        if (columns == null) {
            columns = packed.columns();
        }
        return columns.get(column);
    }

    Stream<Object> rows() {
        return packed.pools().values().stream().flatMap(pool -> pool.rows().stream());
    }

    boolean hasRow(Object row) {
        return packed.pools().values().stream().anyMatch(pool -> pool.offsetOf(row) != null);
    }

    /** Returns where a row lies, or null if it is not one. */
    @Nullable
    MemorySegment sliceFor(Object row) {
        for (Map.Entry<Integer, RowPool> pool : packed.pools().entrySet()) {
            if (pool.getValue().offsetOf(row) != null) {
                return sliceFor(row, pool.getValue(), column(pool.getKey()));
            }
        }
        return null;
    }

    boolean storesElements() {
        return packed.layout().storesElements();
    }

    /** Returns how a column travels when the whole has a mapping. The rows' offsets and lengths always go to the device. */
    Mapping mappingOf(int column, Mapping whole) {
        Object data = column(column);
        Mapping mapping;
        if (packed.layout().placesRows(column) || (whole.copiesIn() && !whole.copiesOut())) {
            mapping = Mapping.to(data);
        } else if (whole.copiesOut()) {
            mapping = whole.copiesIn() ? Mapping.toFrom(data) : Mapping.from(data);
        } else {
            mapping = Mapping.alloc(data);
        }
        mapping = whole.isAlways() ? mapping.always() : mapping;
        return whole.requiresPresence() ? mapping.present() : mapping;
    }

    List<Mapping> mappings(Mapping whole) {
        return IntStream.range(0, packed.layout().columns().size())
                .mapToObj(column -> mappingOf(column, whole))
                .toList();
    }

    /** Packs the array as it is now into the same columns. */
    void refresh(Object[] array) {
        PackedArray fresh = new PackedArray(packed.layout(), array, RowPool::new);
        if (!fresh.gaps().isEmpty()) {
            throw new IllegalArgumentException(describe(fresh.gaps().getFirst()));
        }
        List<Object> sources = fresh.columns();
        for (int column = 0; column < sources.size(); column++) {
            if (Array.getLength(sources.get(column)) != Array.getLength(column(column))) {
                throw new IllegalArgumentException("the size of its rows has changed since it was mapped; map it anew");
            }
        }
        for (int column = 0; column < sources.size(); column++) {
            System.arraycopy(sources.get(column), 0, column(column), 0, Array.getLength(column(column)));
        }
        packed = fresh;
    }

    /** Returns what copies all of the columns back into the array. Nothing has changed if this throws. */
    Runnable unpacked(Object[] array) {
        Runnable elements = packed.rebuild(array, this::column);
        return () -> {
            elements.run();
            packed.pools().forEach((column, pool) -> pool.copyBack(column(column)));
        };
    }
}
