package org.joffload.loader.device;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.joffload.loader.support.Log;
import org.jspecify.annotations.Nullable;

/**
 * One device's table of mapped host ranges, by OpenMP's rules. A count and its copy happen under one lock, so no thread
 * finds a range before its data is there. The mappings of one call count together: {@code to(a), from(a)} copies both
 * ways.
 */
final class MapTable {
    /** A mapped range. */
    static final class Entry {
        private final HostRange range;
        private final Span span;
        private final long number;
        private int references;

        private Entry(HostRange range, Span span, long number) {
            this.number = number;
            this.range = range;
            this.span = span;
        }

        private Optional<Object> array() {
            return range.scalar().isPresent() ? range.segment().heapBase() : Optional.empty();
        }

        private Span spanOf(HostRange part) {
            return span.slice(part.start() - range.start(), part.bytes());
        }
    }

    /** One count on an entry. */
    record Hold(MappedData data, Entry entry) {
        Span span() {
            return entry.spanOf(data.range());
        }
    }

    private final DeviceCore device;
    private final ReentrantLock lock = new ReentrantLock();
    private final RangeIndex<Entry> entries = new RangeIndex<>();
    private final Map<List<Hold>, Reclaimer.Watch> openRegions = Collections.synchronizedMap(new IdentityHashMap<>());

    // Most calls pass whole arrays, which this finds with no lock. One is here only while its data is on the device.
    private final Map<Object, Span> wholeArrays = new ConcurrentHashMap<>();

    private volatile long entriesMade;
    // Lets a call skip the lock. One that sees no entry comes before the region that is making the first.
    private volatile boolean hasEntries;

    MapTable(DeviceCore device) {
        this.device = device;
    }

    /** Returns a number that changes whenever data becomes mapped. */
    long version() {
        return entriesMade;
    }

    /** Returns the device's copy of data that is mapped. */
    Optional<Span> find(MappedData data) {
        if (!hasEntries && !data.mustBePresent()) {
            return Optional.empty();
        }
        lock.lock();
        try {
            Optional<Entry> entry = entryFor(data);
            return entry.isPresent() ? Optional.of(entry.get().spanOf(data.range())) : Optional.empty();
        } finally {
            lock.unlock();
        }
    }

    /** A short cut for {@link #find}. After null the array may still be mapped, as a segment or in parts. */
    @Nullable
    Span findArray(Object array) {
        return hasEntries ? wholeArrays.get(array) : null;
    }

    /** Logs the table beside a mapping error if {@code OFFLOAD_INFO} is set, and returns the error's message. */
    String withTable(String error) {
        if (device.log().showsAny()) {
            Log.table(MapListing.lines(error, device.id(), withLock(this::rows)));
        }
        return error;
    }

    private List<MapListing.Row> rows() {
        return entries.values().stream()
                .sorted(Comparator.comparingLong(entry -> -entry.number))
                .map(entry -> new MapListing.Row(entry.range, entry.span, entry.references))
                .toList();
    }

    /** Maps all of the data or none. */
    List<Hold> enter(List<MappedData> mappings) {
        List<Hold> holds = new ArrayList<>();
        lock.lock();
        try {
            // Nothing is copied until nothing more can be refused.
            Set<Entry> created = new HashSet<>();
            for (MappedData data : mappings) {
                if (data.range().bytes() > 0) {
                    Entry entry = entryFor(data).orElseGet(() -> create(data, created));
                    entry.references++;
                    holds.add(new Hold(data, entry));
                }
            }
            for (Hold hold : holds) {
                log("map", hold);
                if (hold.data().copiesIn() && (hold.data().always() || created.contains(hold.entry()))) {
                    hold.span().write(hold.data().range().segment());
                }
            }
            created.forEach(entry -> entry.array().ifPresent(array -> wholeArrays.put(array, entry.span)));
            return holds;
        } catch (RuntimeException e) {
            holds.forEach(hold -> hold.entry().references--);
            holds.forEach(hold -> removeIfUnused(hold.entry()));
            throw e;
        } finally {
            lock.unlock();
        }
    }

    /**
     * Drops the holds, all of them even if a copy fails.
     *
     * @param onDropped run once it is certain that they will be
     */
    void exit(List<Hold> holds, Runnable onDropped) {
        // The long wait for kernels happens outside the lock, where it holds up no other thread.
        withLock(() -> dueBack(holds)).forEach(hold -> hold.span().awaitUses());
        lock.lock();
        try {
            List<Hold> due = dueBack(holds);
            due.forEach(MapTable::checkThread);
            onDropped.run();
            openRegions.remove(holds);
            holds.forEach(hold -> hold.entry().references--);
            holds.forEach(hold -> hideIfUnused(hold.entry()));
            copyBackAndRemove(due, holds);
        } finally {
            lock.unlock();
        }
    }

    /** Only a region's own close copies back: the application may be using its arrays for something else by now. */
    void abandonWhenDropped(Object region, List<Hold> holds) {
        openRegions.put(holds, device.context().reclaimer().watch(region, () -> abandon(holds)));
    }

    private void abandon(List<Hold> holds) {
        lock.lock();
        try {
            if (openRegions.remove(holds) != null) {
                dueBack(holds)
                        .forEach(hold ->
                                Log.warn(hold.data().range() + " is not copied back: its region was never closed"));
                holds.forEach(hold -> hold.entry().references--);
                holds.forEach(hold -> removeIfUnused(hold.entry()));
            }
        } finally {
            lock.unlock();
        }
    }

    private <T> T withLock(Supplier<T> action) {
        lock.lock();
        try {
            return action.get();
        } finally {
            lock.unlock();
        }
    }

    private static List<Hold> dueBack(List<Hold> holds) {
        Map<Entry, Integer> leaving = new HashMap<>();
        holds.forEach(hold -> leaving.merge(hold.entry(), 1, Integer::sum));
        return holds.reversed().stream()
                .filter(hold -> hold.data().copiesOut())
                .filter(hold ->
                        hold.data().always() || leaving.getOrDefault(hold.entry(), 0) == hold.entry().references)
                .toList();
    }

    private static void checkThread(Hold hold) {
        MemorySegment segment = hold.data().range().segment();
        if (segment.scope().isAlive() && !segment.isAccessibleBy(Thread.currentThread())) {
            throw new IllegalStateException(
                    "cannot copy back into a segment that is confined to another thread; close the region there");
        }
    }

    private void copyBackAndRemove(List<Hold> due, List<Hold> all) {
        RuntimeException failure = null;
        for (Hold hold : due) {
            try {
                copyBack(hold);
            } catch (RuntimeException e) {
                if (failure == null) {
                    failure = e;
                } else {
                    failure.addSuppressed(e);
                }
            }
        }
        for (Hold hold : all) {
            log("unmap", hold);
            removeIfUnused(hold.entry());
        }
        if (failure != null) {
            throw failure;
        }
    }

    private static void copyBack(Hold hold) {
        HostRange range = hold.data().range();
        if (!range.segment().scope().isAlive()) {
            throw new IllegalStateException(
                    "cannot copy back into " + range + ": its arena was closed before the region");
        }
        Optional<Fault> fault = hold.span().awaitFault();
        if (fault.isPresent()) {
            fault.get().reportOnce();
            Log.warn(range + " is not copied back after a fault: " + fault.get().message());
        } else {
            hold.span().read(range.segment());
        }
    }

    private Optional<Entry> entryFor(MappedData data) {
        Entry found = null;
        for (Entry entry : entries.overlapping(data.range())) {
            if (!entry.range.segment().scope().isAlive()) {
                // Its arena is closed, and the address now belongs to other data.
                remove(entry);
            } else if (entry.range.contains(data.range())) {
                found = entry;
            } else {
                throw new IllegalArgumentException(withTable(data.range() + " partly overlaps " + entry.range
                        + ", which is mapped on " + device + "; map a range that holds both first"));
            }
        }
        if (found == null && data.mustBePresent()) {
            throw new IllegalArgumentException(
                    withTable(data.range() + " must be present, but no region on " + device + " holds it"));
        }
        return Optional.ofNullable(found);
    }

    private Entry create(MappedData data, Set<Entry> created) {
        Consumer<Span> initialise = data.copiesIn() ? _ -> {} : device.transfers()::zero;
        long number = entriesMade;
        Entry entry = new Entry(
                data.range(),
                device.allocate(data.range().bytes(), "the region that held the data", initialise),
                number);
        entries.put(entry.range, entry);
        hasEntries = true;
        entriesMade = number + 1;
        created.add(entry);
        return entry;
    }

    /** From here on, a call with its array waits for the lock, and so for the copy back. */
    private void hideIfUnused(Entry entry) {
        if (entry.references == 0) {
            entry.array().ifPresent(array -> wholeArrays.remove(array, entry.span));
        }
    }

    private void removeIfUnused(Entry entry) {
        hideIfUnused(entry);
        if (entry.references == 0) {
            remove(entry);
        }
    }

    private void remove(Entry entry) {
        if (entry.span.owner().isOpen()) {
            entries.remove(entry.range);
            hasEntries = !entries.isEmpty();
            entry.span.owner().close();
        }
    }

    private void log(String action, Hold hold) {
        device.log()
                .info(
                        Log.Topic.MAP,
                        () -> action + " " + hold.data().range() + " on " + device + ": count "
                                + hold.entry().references);
    }
}
