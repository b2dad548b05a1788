package org.joffload.loader.launch;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.joffload.loader.support.Monitor;
import org.joffload.spi.ParameterInfo;
import org.jspecify.annotations.Nullable;

/**
 * A call's turn with its {@code boolean[]}s. The table of mappings sees only their stand-ins, so it cannot order such
 * calls. One waits for the earlier ones that share an array with it, unless both only read that, and for no others: they
 * may be compiling a variant.
 */
final class BooleanTurn implements AutoCloseable {
    private static final Monitor MONITOR = new Monitor();
    // The calls that run or wait, in the order in which they came.
    private static final List<BooleanTurn> CALLS = new ArrayList<>();

    private final List<boolean[]> used = new ArrayList<>(0);
    private final List<boolean[]> written = new ArrayList<>(0);

    BooleanTurn(List<ParameterInfo> parameters, @Nullable Object[] arguments) {
        for (int index = 0; index < Math.min(arguments.length, parameters.size()); index++) {
            if (arguments[index] instanceof boolean[] flags) {
                used.add(flags);
                if (!parameters.get(index).readOnly()) {
                    written.add(flags);
                }
            }
        }
    }

    void await() {
        if (!used.isEmpty()) {
            synchronized (MONITOR) {
                CALLS.add(this);
                MONITOR.await(this::hasCome);
            }
        }
    }

    private boolean hasCome() {
        for (BooleanTurn earlier : CALLS.subList(0, CALLS.indexOf(this))) {
            if (writesArrayOf(earlier) || earlier.writesArrayOf(this)) {
                return false;
            }
        }
        return true;
    }

    private boolean writesArrayOf(BooleanTurn other) {
        return !Collections.disjoint(written, other.used);
    }

    @Override
    public void close() {
        if (!used.isEmpty()) {
            synchronized (MONITOR) {
                CALLS.remove(this);
                MONITOR.signal();
            }
        }
    }
}
