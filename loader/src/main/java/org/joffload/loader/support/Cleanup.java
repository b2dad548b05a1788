package org.joffload.loader.support;

/** Runs steps that release things. One that fails is logged, and does not stop the rest. */
public final class Cleanup {
    private Cleanup() {}

    public static void attempt(String what, Runnable step) {
        try {
            step.run();
        } catch (RuntimeException | LinkageError e) {
            Log.warn("could not " + what + ": " + e);
        }
    }
}
