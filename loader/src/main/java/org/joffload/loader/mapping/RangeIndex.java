package org.joffload.loader.mapping;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.WeakHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Entries by their host ranges, which do not overlap. It keeps no array alive. Not thread-safe. */
final class RangeIndex {
    // Arrays are equal only to themselves.
    private final Map<Object, Map<Interval, MapEntry>> byMemory = new WeakHashMap<>();
    // A read-only heap segment hides its array, and can only be compared with others one by one.
    private final List<MapEntry> hidden = new ArrayList<>();

    void add(MapEntry entry) {
        entry.memory()
                .ifPresentOrElse(
                        memory -> byMemory.computeIfAbsent(memory, _ -> new TreeMap<>(Interval.ORDER))
                                .put(entry, entry),
                        () -> hidden.add(entry));
    }

    void remove(MapEntry entry) {
        if (entry.hidden() != null) {
            hidden.remove(entry);
        }
        entry.memory()
                .ifPresent(memory -> byMemory.computeIfPresent(memory, (_, entries) -> {
                    entries.remove(entry);
                    return entries.isEmpty() ? null : entries;
                }));
    }

    Stream<MapEntry> all() {
        return Stream.concat(hidden.stream(), byMemory.values().stream().flatMap(entries -> entries.values().stream()));
    }

    boolean hasPartOfAny(Stream<Object> arrays) {
        return !byMemory.isEmpty() && arrays.anyMatch(byMemory::containsKey);
    }

    /** Returns any entry that overlaps a range, which is not empty. One that contains it is the only one. */
    @Nullable
    MapEntry overlapping(HostRange range) {
        Object memory = range.memory();
        Map<Interval, MapEntry> entries = memory != null ? byMemory.get(memory) : ofHiddenArray(range);
        MapEntry found = entries == null ? null : entries.get(range);
        return found != null || hidden.isEmpty() ? found : overlappingHidden(range);
    }

    private @Nullable Map<Interval, MapEntry> ofHiddenArray(HostRange range) {
        return byMemory.keySet().stream()
                .filter(array ->
                        HostRange.isHostData(array) && HostRange.of(array).overlaps(range))
                .findFirst()
                .map(byMemory::get)
                .orElse(null);
    }

    private @Nullable MapEntry overlappingHidden(HostRange range) {
        return hidden.stream()
                .filter(entry -> requireNonNull(entry.hidden()).overlaps(range))
                .findFirst()
                .orElse(null);
    }
}
