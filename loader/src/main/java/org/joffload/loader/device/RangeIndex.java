package org.joffload.loader.device;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Host ranges that do not overlap, each with a value. Not thread-safe. */
final class RangeIndex<V> {
    private record Item<V>(HostRange range, V value) {}

    private static final Object NATIVE_MEMORY = new Object();

    private final IdentityHashMap<Object, NavigableMap<Long, Item<V>>> byMemory = new IdentityHashMap<>();
    // A read-only heap segment hides its array, and can only be compared with others one by one.
    private final List<Item<V>> hidden = new ArrayList<>();

    void put(HostRange range, V value) {
        Item<V> item = new Item<>(range, value);
        memoryOf(range)
                .ifPresentOrElse(
                        memory -> byMemory.computeIfAbsent(memory, _ -> new TreeMap<>())
                                .put(range.start(), item),
                        () -> hidden.add(item));
    }

    void remove(HostRange range) {
        Optional<Object> memory = memoryOf(range);
        if (memory.isEmpty()) {
            hidden.removeIf(item -> item.range().overlaps(range));
            return;
        }
        NavigableMap<Long, Item<V>> items = requireNonNull(byMemory.get(memory.get()));
        items.remove(range.start());
        if (items.isEmpty()) {
            byMemory.remove(memory.get());
        }
    }

    boolean isEmpty() {
        return byMemory.isEmpty() && hidden.isEmpty();
    }

    List<V> values() {
        return Stream.concat(hidden.stream(), byMemory.values().stream().flatMap(items -> items.values().stream()))
                .map(Item::value)
                .toList();
    }

    List<V> overlapping(HostRange range) {
        List<V> found = new ArrayList<>(1);
        for (Item<V> item : hidden) {
            addIfOverlapping(item, range, found);
        }
        Optional<Object> memory = memoryOf(range);
        if (memory.isEmpty()) {
            byMemory.values().forEach(items -> addOverlapping(items, range, found));
            return found;
        }
        NavigableMap<Long, Item<V>> items = byMemory.get(memory.get());
        if (items != null) {
            addOverlapping(items, range, found);
        }
        return found;
    }

    private void addOverlapping(NavigableMap<Long, Item<V>> items, HostRange range, List<V> found) {
        Map.Entry<Long, Item<V>> entry = items.lowerEntry(range.end());
        while (entry != null) {
            addIfOverlapping(entry.getValue(), range, found);
            entry = entry.getKey() > range.start() ? items.lowerEntry(entry.getKey()) : null;
        }
    }

    private void addIfOverlapping(Item<V> item, HostRange range, List<V> found) {
        if (item.range().overlaps(range)) {
            found.add(item.value());
        }
    }

    private static Optional<Object> memoryOf(HostRange range) {
        return range.segment().isNative()
                ? Optional.of(NATIVE_MEMORY)
                : range.segment().heapBase();
    }
}
