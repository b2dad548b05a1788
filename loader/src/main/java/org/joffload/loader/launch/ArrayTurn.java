package org.joffload.loader.launch;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.joffload.loader.support.Monitor;

/**
 * A call's turn with the arrays that something stands in for: those of booleans, of objects and of arrays. The table of
 * mappings sees only the stand-ins, so it cannot order such calls. One waits for the earlier ones that share an array with it,
 * unless both only read that, and for no others: they may be compiling a variant.
 */
public final class ArrayTurn implements AutoCloseable {
    private static final Monitor MONITOR = new Monitor();
    // The calls that run or wait, in the order in which they came.
    private static final List<ArrayTurn> CALLS = new ArrayList<>();

    private final List<Object> used = new ArrayList<>(0);
    private final List<Object> written = new ArrayList<>(0);

    public void add(Object array, boolean isWritten) {
        used.add(array);
        if (isWritten) {
            written.add(array);
        }
    }

    /** For when all of the arrays have been added. */
    public void await() {
        if (!used.isEmpty()) {
            synchronized (MONITOR) {
                CALLS.add(this);
                MONITOR.await(this::hasCome);
            }
        }
    }

    private boolean hasCome() {
        for (ArrayTurn earlier : CALLS.subList(0, CALLS.indexOf(this))) {
            if (writesArrayOf(earlier) || earlier.writesArrayOf(this)) {
                return false;
            }
        }
        return true;
    }

    private boolean writesArrayOf(ArrayTurn other) {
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
