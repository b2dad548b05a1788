package org.joffload.loader.mapping;

import static java.util.stream.Collectors.toSet;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.joffload.loader.memory.Span;
import org.joffload.loader.queue.DeviceContext;
import org.joffload.loader.support.Log;
import org.joffload.loader.support.Monitor;
import org.jspecify.annotations.Nullable;

/**
 * One device's table of mapped host ranges, by OpenMP's rules. The mappings of one call count together: {@code to(a),
 * from(a)} copies both ways.
 *
 * <p>The monitor covers only the books. While a {@link Region} copies, its entries are in transit, and whoever wants that
 * data waits; others do not. A blocking call {@linkplain Visit visits} its data, and an entry leaves only after its
 * visitors and arrives only after the calls that will copy its range back. So each call comes wholly before or after the
 * opening or closing of a region, and no result falls between them.
 */
public final class MapTable {
    /** One count on an entry. */
    record Hold(MappedData data, MapEntry entry) {
        Span span() {
            return entry.spanOf(data.range());
        }
    }

    /**
     * What is left to do when a region has dropped its holds.
     *
     * @param due the holds to copy back; one whose entry stays is its visitor meanwhile
     * @param leaving the entries that have no other references
     */
    record Exit(List<Hold> due, Set<MapEntry> leaving) {}

    private final DeviceContext device;
    private final Monitor monitor = new Monitor();
    private final Turns turns = new Turns(monitor);
    private final RangeIndex entries = new RangeIndex();
    private final DueRanges dueRanges = new DueRanges();
    private long entriesMade;
    private long size;
    private int inTransit;

    public MapTable(DeviceContext device) {
        this.device = device;
    }

    /** Takes data that is not empty. */
    public Visit visit(List<MappedData> data, Visit.Refusals refusals) {
        Visit visit = new Visit(this, data);
        synchronized (monitor) {
            if (inTransit > 0 || !dueRanges.isEmpty() || turns.hasWaiters()) {
                turns.awaitTurn(
                        data, each -> isInTransit(each) || (each.copiesOut() && dueRanges.overlaps(each.range())));
            }
            for (int index = 0; index < data.size(); index++) {
                try {
                    visit.entries[index] = entryFor(data.get(index));
                } catch (IllegalArgumentException e) {
                    throw refusals.refusal(index, String.valueOf(e.getMessage()));
                }
            }
            for (int index = 0; index < data.size(); index++) {
                MapEntry entry = visit.entries[index];
                if (entry != null) {
                    entry.visitors++;
                    entry.wasVisited = true;
                } else if (data.get(index).copiesOut()) {
                    dueRanges.add(data.get(index).range());
                }
            }
        }
        return visit;
    }

    /** Returns whether a region holds any part of one of these arrays. */
    public boolean holdsAnyOf(Stream<Object> arrays) {
        return locked(() -> entries.hasPartOfAny(arrays));
    }

    /** Logs the table beside a mapping error if {@code OFFLOAD_INFO} is set, and returns the error's message. */
    public String withTable(String error) {
        if (device.log().showsAny()) {
            Log.table(locked(() -> MapListing.lines(error, device.id(), entries.all())));
        }
        return error;
    }

    void endVisit(Visit visit) {
        synchronized (monitor) {
            for (int index = 0; index < visit.entries.length; index++) {
                MapEntry entry = visit.entries[index];
                if (entry != null) {
                    entry.visitors--;
                } else if (visit.data.get(index).copiesOut()) {
                    dueRanges.remove(visit.data.get(index).range());
                }
            }
            monitor.signal();
        }
    }

    /**
     * Joins or makes an entry for all of the data or none. It needs an {@link #endEnter}.
     *
     * @param made gets the new entries, which are arriving, with their data
     */
    List<Hold> beginEnter(List<MappedData> mappings, Map<MapEntry, MappedData> made) {
        List<MappedData> data =
                mappings.stream().filter(each -> each.range().bytes() > 0).toList();
        return locked(() -> {
            turns.awaitTurn(data, this::isInTransit);
            List<Hold> holds = new ArrayList<>();
            try {
                for (MappedData each : data) {
                    MapEntry entry = Objects.requireNonNullElseGet(entryFor(each), () -> create(each, made));
                    entry.joiners++;
                    holds.add(new Hold(each, entry));
                }
            } catch (RuntimeException | Error e) {
                endEnter(holds, false);
                throw e;
            }
            monitor.await(() -> made.values().stream().noneMatch(each -> dueRanges.overlaps(each.range())));
            return holds;
        });
    }

    void endEnter(List<Hold> holds, boolean succeeded) {
        update(() -> {
            for (Hold hold : holds) {
                MapEntry entry = hold.entry();
                entry.joiners--;
                entry.references += succeeded ? 1 : 0;
                if (entry.state == MapEntry.State.ARRIVING) {
                    setState(entry, succeeded ? MapEntry.State.PRESENT : MapEntry.State.GONE);
                }
            }
            if (succeeded) {
                holds.forEach(hold -> log("map", hold));
            }
        });
    }

    /**
     * Drops a region's holds, and waits for the visitors of the entries that are leaving. It needs an {@link #endExit}.
     *
     * @param check throws, before anything has changed, if a hold that is due cannot be copied back
     */
    Exit beginExit(List<Hold> holds, Consumer<Hold> check) {
        Map<MapEntry, Integer> dropped = new LinkedHashMap<>();
        holds.forEach(hold -> dropped.merge(hold.entry(), 1, Integer::sum));
        Predicate<MapEntry> isLast = entry -> entry.references == dropped.getOrDefault(entry, 0);
        return locked(() -> {
            // Whether a hold is the last depends on whether those who are joining succeed.
            monitor.await(() -> dropped.keySet().stream().noneMatch(entry -> entry.joiners > 0 && isLast.test(entry)));
            List<Hold> due = holds.reversed().stream()
                    .filter(hold -> hold.data().copiesOut() && (hold.data().always() || isLast.test(hold.entry())))
                    .toList();
            due.forEach(check);
            Set<MapEntry> leaving = dropped.keySet().stream()
                    .filter(entry -> isLast.test(entry) && entry.state == MapEntry.State.PRESENT)
                    .collect(toSet());
            holds.forEach(hold -> hold.entry().references--);
            holds.forEach(hold -> log("unmap", hold));
            leaving.forEach(entry -> setState(entry, MapEntry.State.LEAVING));
            due.stream().filter(hold -> !leaving.contains(hold.entry())).forEach(hold -> hold.entry().visitors++);
            monitor.await(() -> leaving.stream().allMatch(entry -> entry.visitors == 0));
            return new Exit(due, leaving);
        });
    }

    void endExit(Exit exit) {
        update(() -> {
            exit.due().stream()
                    .filter(hold -> !exit.leaving().contains(hold.entry()))
                    .forEach(hold -> hold.entry().visitors--);
            exit.leaving().forEach(entry -> setState(entry, MapEntry.State.GONE));
        });
    }

    /** Returns whether any call has got at the entry's device memory, to run a kernel or to make a view. */
    boolean wasVisited(MapEntry entry) {
        return locked(() -> entry.wasVisited);
    }

    /** The entry's host data has been collected. */
    void forget(MapEntry entry) {
        update(() -> setState(entry, MapEntry.State.GONE));
    }

    private boolean isInTransit(MappedData data) {
        MapEntry entry = overlapping(data.range());
        return entry != null && entry.isInTransit();
    }

    private @Nullable MapEntry entryFor(MappedData data) {
        MapEntry entry = overlapping(data.range());
        if (entry != null && !entry.contains(data.range())) {
            throw new IllegalArgumentException(withTable(data.range() + " partly overlaps " + entry
                    + ", which is mapped on " + device + "; map a range that holds both first"));
        }
        if (entry == null && data.mustBePresent()) {
            throw new IllegalArgumentException(
                    withTable(data.range() + " must be present, but no region on " + device + " holds it"));
        }
        return entry;
    }

    /** Removes the dead entries that it meets, unless a region is busy with them. */
    private @Nullable MapEntry overlapping(HostRange range) {
        MapEntry entry = size == 0 ? null : entries.overlapping(range);
        while (entry != null && entry.isDead() && !entry.isInTransit()) {
            setState(entry, MapEntry.State.GONE);
            entry.span().ifPresent(span -> span.owner().close());
            entry = entries.overlapping(range);
        }
        return entry;
    }

    private MapEntry create(MappedData data, Map<MapEntry, MappedData> made) {
        MapEntry entry = new MapEntry(data.range(), entriesMade++);
        entries.add(entry);
        size++;
        inTransit++;
        made.put(entry, data);
        return entry;
    }

    private void setState(MapEntry entry, MapEntry.State state) {
        if (entry.state == MapEntry.State.GONE) {
            return;
        }
        inTransit -= entry.isInTransit() ? 1 : 0;
        entry.state = state;
        inTransit += entry.isInTransit() ? 1 : 0;
        if (state == MapEntry.State.GONE) {
            entries.remove(entry);
            size--;
        }
    }

    private void log(String action, Hold hold) {
        device.log()
                .info(
                        Log.Topic.MAP,
                        () -> action + " " + hold.data().range() + " on " + device + ": count "
                                + hold.entry().references);
    }

    private void update(Runnable change) {
        synchronized (monitor) {
            monitor.signal();
            change.run();
        }
    }

    private <T> T locked(Supplier<T> action) {
        synchronized (monitor) {
            return action.get();
        }
    }
}
