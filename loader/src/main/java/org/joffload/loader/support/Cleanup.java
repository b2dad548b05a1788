package org.joffload.loader.support;

import java.util.List;

/** Runs steps that release things. One that fails is logged, and does not stop the rest. */
public final class Cleanup {
    private Cleanup() {}

    /** Like {@link #attempt}, with no message put together unless it fails. */
    public static void release(String what, Runnable step) {
        attempt("release ", what, step);
    }

    public static void attempt(String what, Runnable step) {
        attempt("", what, step);
    }

    private static void attempt(String verb, String what, Runnable step) {
        try {
            step.run();
        } catch (RuntimeException | LinkageError e) {
            Log.warn("could not " + verb + what + ": " + e);
        }
    }

    /** Runs every step, and then throws the first failure with the others attached. */
    public static void runAll(List<Runnable> steps) {
        RuntimeException failure = null;
        for (Runnable step : steps) {
            try {
                step.run();
            } catch (RuntimeException e) {
                if (failure == null) {
                    failure = e;
                } else {
                    failure.addSuppressed(e);
                }
            }
        }
        if (failure != null) {
            throw failure;
        }
    }
}
