package org.joffload.plugin.host;

/** What a kernel's last launch says of its next: up to how many items it ends before a helper could wake. */
final class Pace {
    private static final long BRIEF_NANOS = 20_000;

    private volatile long briefItems;

    boolean looksBrief(long items) {
        return items <= briefItems;
    }

    /** Takes the time that all threads spent together. */
    void note(long items, long nanos) {
        briefItems = (long) (items * (double) BRIEF_NANOS / Math.max(nanos, 1));
    }
}
