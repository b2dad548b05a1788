package org.joffload.javakernels.jvm;

import java.util.stream.Stream;

/** Tells whether this JVM was started with the debugging agent. */
public final class Debugger {
    private Debugger() {}

    /** The agent can be named in many places, but always has a thread in the topmost group. */
    public static boolean mayAttach() {
        ThreadGroup group = Thread.currentThread().getThreadGroup();
        while (group.getParent() != null) {
            group = group.getParent();
        }
        Thread[] threads = new Thread[2 * group.activeCount()];
        int count = group.enumerate(threads, false);
        return Stream.of(threads)
                .limit(count)
                .anyMatch(thread -> thread.getName().startsWith("JDWP "));
    }
}
