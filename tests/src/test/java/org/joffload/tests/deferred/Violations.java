package org.joffload.tests.deferred;

import java.util.ArrayList;
import java.util.List;

/** Where the deferred plugin notes that the dispatcher broke a promise of the SPI. */
public final class Violations {
    private static final List<String> SEEN = new ArrayList<>();

    private Violations() {}

    static synchronized boolean check(boolean holds, String violation) {
        if (!holds) {
            SEEN.add(violation);
        }
        return holds;
    }

    public static synchronized List<String> take() {
        List<String> seen = List.copyOf(SEEN);
        SEEN.clear();
        return seen;
    }
}
