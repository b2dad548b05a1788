package org.joffload.plugin.host;

/** What a kernel's last launch says of its next: up to how many items it ends before a helper could wake. */
final class Pace {
    private static final long BRIEF_NANOS = 20_000;

    // Reading the clock is much of a brief launch's cost.
    private static final int BRIEF_LAUNCHES_PER_TIMING = 16;

    private volatile long briefItems;
    // Threads may lose each other's counts, which does no harm.
    private int untimed;

    boolean isTimingDue() {
        return ++untimed >= BRIEF_LAUNCHES_PER_TIMING;
    }

    /** For a launch that was not timed, and was still running when the lookout came. */
    void noteLong() {
        briefItems = 0;
    }

    boolean looksBrief(long items) {
        return items <= briefItems;
    }

    /** Takes the time that all threads spent together. */
    void note(long items, long nanos) {
        untimed = 0;
        briefItems = (long) (items * (double) BRIEF_NANOS / Math.max(nanos, 1));
    }
}
