package org.joffload.loader;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.joffload.loader.support.Log;
import org.joffload.loader.support.Threads;
import org.jspecify.annotations.Nullable;

/** The one shutdown hook. JVM hooks run in no order, so every runtime's teardown hangs from this one. */
final class ExitHook {
    private static final Set<Dispatcher> OPEN = new LinkedHashSet<>();
    private static @Nullable Thread hook;

    private ExitHook() {}

    static synchronized void add(Dispatcher runtime) {
        if (hook == null) {
            Thread thread = Threads.daemon("joffload-shutdown").unstarted(ExitHook::closeAll);
            try {
                Runtime.getRuntime().addShutdownHook(thread);
            } catch (IllegalStateException alreadyExiting) {
                // An application's own hook opened this runtime. It works, and lasts as long as the process.
                return;
            }
            hook = thread;
        }
        OPEN.add(runtime);
    }

    static synchronized void remove(Dispatcher runtime) {
        OPEN.remove(runtime);
        if (OPEN.isEmpty() && hook != null) {
            try {
                Runtime.getRuntime().removeShutdownHook(hook);
            } catch (IllegalStateException alreadyExiting) {
                // The hook is running, and finds nothing left to close.
            }
            hook = null;
        }
    }

    private static synchronized List<Dispatcher> openRuntimes() {
        return List.copyOf(OPEN);
    }

    private static void closeAll() {
        // All start before any is waited for, so that their timeouts do not add up.
        List<BooleanSupplier> teardowns =
                openRuntimes().stream().map(Dispatcher::startTeardownAtExit).toList();
        for (BooleanSupplier endedInTime : teardowns) {
            if (!endedInTime.getAsBoolean()) {
                Log.warn(Dispatcher.TIMED_OUT);
            }
        }
    }
}
