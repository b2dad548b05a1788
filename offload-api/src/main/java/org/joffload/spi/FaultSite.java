package org.joffload.spi;

import java.util.List;

/**
 * A place where a translated kernel can fault.
 *
 * @param message what went wrong, with a {@link #VALUE} where each value belongs
 * @param values the types of the values that the kernel reports, at most {@link #MAX_VALUES}
 * @param trace the user's methods and lines, innermost first
 */
public record FaultSite(String message, List<Scalar> values, List<StackTraceElement> trace) {
    /** Stands for a value in a message. */
    public static final char VALUE = '\u0001';

    /** The values that a fault record has room for. */
    public static final int MAX_VALUES = 2;

    /** Copies the lists. */
    public FaultSite {
        values = List.copyOf(values);
        trace = List.copyOf(trace);
    }
}
