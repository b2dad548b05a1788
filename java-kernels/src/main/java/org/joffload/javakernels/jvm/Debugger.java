package org.joffload.javakernels.jvm;

import java.lang.management.ManagementFactory;

/** Tells whether this JVM was started with the debugging agent. */
public final class Debugger {
    private Debugger() {}

    /** Only the JVM's own list has the options from all places, and a small runtime may lack the module that gives it. */
    public static boolean mayAttach() {
        return ModuleLayer.boot().findModule("java.management").isPresent()
                && ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
                        .anyMatch(option -> option.contains("jdwp"));
    }
}
