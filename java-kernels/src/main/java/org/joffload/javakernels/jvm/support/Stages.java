package org.joffload.javakernels.jvm.support;

import java.lang.reflect.Array;

/** The heap arrays in which a thread works on a row's elements, and how far a piece of a row may reach. */
public final class Stages {
    /** The most arrays of one kernel. */
    public static final int MAX_ARRAYS = 64;

    /** The most elements that one holds beyond those of its items. */
    public static final int MAX_BEYOND = 32;

    /** The most items of one piece. */
    public static final int MAX_ITEMS = 1024;

    /** Each array's length. */
    public static final int LENGTH = MAX_ITEMS + MAX_BEYOND;

    // Each kernel has its own copy of this class.
    private static final ThreadLocal<Object[]> ARRAYS = new ThreadLocal<>();

    private Stages() {}

    /** Returns this thread's array of that number and type. */
    public static Object array(int number, Class<?> type) {
        Object[] arrays = ARRAYS.get();
        if (arrays == null) {
            arrays = new Object[MAX_ARRAYS];
            ARRAYS.set(arrays);
        }
        if (arrays[number] == null) {
            arrays[number] = Array.newInstance(type.componentType(), LENGTH);
        }
        return arrays[number];
    }

    /** Returns how many of some items come before their value passes between one int and the next. */
    public static int itemsBefore(int items, int value, int stride, int below) {
        int steps = Integer.divideUnsigned(stride > 0 ? below - value : value - below - 1, Math.abs(stride));
        return steps >= 0 && steps < items ? steps + 1 : items;
    }
}
