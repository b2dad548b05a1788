package org.joffload.loader.device;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;

/** The host data of one {@code run}: used in place where a region holds it, otherwise copied for this call alone. */
final class CallMapping implements AutoCloseable {
    private record Use(int parameter, MappedData data) {
        HostRange range() {
            return data.range();
        }
    }

    private record Placed(HostRange range, Span span) {}

    private final DeviceCore device;
    private final Arguments arguments;
    // Arguments that overlap share one private copy.
    private final List<List<Use>> privateGroups = new ArrayList<>();
    private final List<Placed> refreshed = new ArrayList<>();
    private final List<Placed> results = new ArrayList<>();
    private final List<Resource> held = new ArrayList<>();
    private final List<Resource> copies = new ArrayList<>();

    /** Refuses what it must, and touches no device memory yet. */
    CallMapping(DeviceCore device, Arguments arguments) {
        this.device = device;
        this.arguments = arguments;
        arguments.hostData().forEach((parameter, data) -> {
            Use use = new Use(parameter, data);
            arguments.findHeld(parameter, data).ifPresentOrElse(span -> useInPlace(use, span), () -> addPrivate(use));
        });
        for (List<Use> group : privateGroups) {
            long start = startOf(group);
            group.forEach(
                    use -> arguments.checkAlignment(use.parameter(), use.range().start() - start));
        }
    }

    void copyIn() {
        privateGroups.forEach(this::makePrivateCopy);
        refreshed.forEach(placed -> placed.span().write(placed.range().segment()));
    }

    /** Returns whether a region that this call meant to use has closed since. */
    boolean isStale() {
        return !held.stream().allMatch(Resource::isOpen);
    }

    void copyOut() {
        results.forEach(placed -> placed.span().readResult(placed.range().segment()));
    }

    @Override
    public void close() {
        copies.forEach(Resource::close);
    }

    private void useInPlace(Use use, Span span) {
        held.add(span.owner());
        arguments.place(use.parameter(), span);
        if (use.data().always() && use.data().copiesIn()) {
            refreshed.add(new Placed(use.range(), span));
        }
        if (use.data().always() && use.data().copiesOut()) {
            results.add(new Placed(use.range(), span));
        }
    }

    private void addPrivate(Use use) {
        List<Use> merged = new ArrayList<>(List.of(use));
        for (Iterator<List<Use>> groups = privateGroups.iterator(); groups.hasNext(); ) {
            List<Use> group = groups.next();
            if (group.stream().anyMatch(member -> member.range().overlaps(use.range()))) {
                merged.addAll(group);
                groups.remove();
            }
        }
        privateGroups.add(merged);
    }

    private void makePrivateCopy(List<Use> group) {
        long start = startOf(group);
        long end = group.stream().mapToLong(use -> use.range().end()).max().orElseThrow();
        boolean overwritten = group.stream().allMatch(use -> use.data().copiesIn());
        Span copy = device.allocate(
                end - start, "the call's copy of the data", overwritten ? _ -> {} : device.transfers()::zero);
        copies.add(copy.owner());
        Set<Span> written = new HashSet<>();
        Set<Span> toRead = new HashSet<>();
        for (Use use : group) {
            Span span = copy.slice(use.range().start() - start, use.range().bytes());
            arguments.place(use.parameter(), span);
            if (use.data().copiesIn() && written.add(span)) {
                span.write(use.range().segment());
            }
            if (use.data().copiesOut() && toRead.add(span)) {
                results.add(new Placed(use.range(), span));
            }
        }
    }

    private static long startOf(List<Use> group) {
        return group.stream().mapToLong(use -> use.range().start()).min().orElseThrow();
    }
}
