package org.joffload.plugin.host.lowering;

/** What a value depends on, from least to most. */
enum Variance {
    /** The same for every thread of a block, and never changed. */
    UNIFORM,
    /** Never changed, and computable at any time from the thread's index. */
    BY_THREAD,
    /** Anything else: it reads memory, has effects, or may be assigned. */
    UNKNOWN;

    Variance or(Variance other) {
        return compareTo(other) >= 0 ? this : other;
    }
}
