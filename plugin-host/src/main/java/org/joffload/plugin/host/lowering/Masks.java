package org.joffload.plugin.host.lowering;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The masks of the branches and loops around a statement, from the outermost. A lane runs it if the last one is set.
 *
 * @param names the masks
 * @param loop where those of the nearest loop start, or -1 outside loops
 * @param round where those of that loop's round start
 * @param someAreIdle whether lanes may leave a loop around the statement before others
 */
record Masks(List<String> names, int loop, int round, boolean someAreIdle) {
    static final Masks NONE = new Masks(List.of(), -1, -1, false);

    Masks with(String name) {
        return new Masks(Stream.concat(names.stream(), Stream.of(name)).toList(), loop, round, someAreIdle);
    }

    /** Adds the mask of a loop that lanes leave one by one. */
    Masks withLooping(String name) {
        return new Masks(with(name).names, loop, round, true);
    }

    Masks enteringLoop() {
        return new Masks(names, names.size(), round, someAreIdle);
    }

    Masks enteringRound() {
        return new Masks(names, loop, names.size(), someAreIdle);
    }

    boolean isInLoop() {
        return loop >= 0;
    }

    Optional<String> current() {
        return names.isEmpty() ? Optional.empty() : Optional.of(names.getLast());
    }

    /** Returns the current mask as a lane's value. */
    String value() {
        return current().orElse("::joffload::kOn");
    }

    /** Returns a condition for the group: that a lane gets here. */
    String anyLane() {
        return current()
                .map(mask -> "joffload_group.any(" + LaneCode.valuesOf(mask) + ")")
                .orElse("true");
    }

    /** Returns code that takes a lane out of all that a {@code break}, {@code continue} or {@code return} leaves. */
    String leaveBy(String keyword) {
        int first = switch (keyword) {
            case "break" -> loop;
            case "continue" -> round;
            default -> 0;
        };
        return names.stream().skip(first).map(name -> name + " = 0; ").collect(joining());
    }
}
