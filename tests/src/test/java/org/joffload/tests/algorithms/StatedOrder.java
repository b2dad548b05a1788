package org.joffload.tests.algorithms;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.stream.IntStream;

/** The order of sums as docs/algorithms.md states it, in plain Java. */
record StatedOrder(BinaryOperator<Number> plus) {
    private static final int RUN = 16;
    private static final int TILE = 2048;

    Number sum(Number zero, List<Number> values) {
        List<Number> level = values;
        while (level.size() > 1) {
            level = ofTiles(level);
        }
        return level.isEmpty() ? zero : plus.apply(zero, level.getFirst());
    }

    /** Adding the zero must change nothing. */
    List<Number> prefixSums(Number zero, List<Number> values) {
        List<Number> upToTile = values.size() > TILE ? prefixSums(zero, ofTiles(values)) : List.of();
        List<Number> sums = new ArrayList<>();
        for (List<Number> tile : split(values, TILE)) {
            Number beforeTile = sums.isEmpty() ? zero : upToTile.get(sums.size() / TILE - 1);
            Number beforeRun = zero;
            for (List<Number> run : split(tile, RUN)) {
                Number inRun = zero;
                for (Number value : run) {
                    inRun = plus.apply(inRun, value);
                    sums.add(plus.apply(plus.apply(beforeTile, beforeRun), inRun));
                }
                beforeRun = plus.apply(beforeRun, inRun);
            }
        }
        return sums;
    }

    private List<Number> ofTiles(List<Number> values) {
        return ofGroups(ofGroups(values, RUN), TILE / RUN);
    }

    private List<Number> ofGroups(List<Number> values, int size) {
        return split(values, size).stream()
                .map(group -> group.stream().reduce(plus).orElseThrow())
                .toList();
    }

    private static List<List<Number>> split(List<Number> values, int size) {
        return IntStream.range(0, Math.ceilDiv(values.size(), size))
                .mapToObj(group -> values.subList(group * size, Math.min(values.size(), (group + 1) * size)))
                .toList();
    }
}
