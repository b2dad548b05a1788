package org.joffload.plugin.host.lowering;

import java.util.stream.IntStream;

/** The tokens from one index up to, and not including, another. */
record Range(int from, int to) {
    boolean isEmpty() {
        return from >= to;
    }

    IntStream indexes() {
        return IntStream.range(from, to);
    }
}
