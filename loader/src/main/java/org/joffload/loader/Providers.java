package org.joffload.loader;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import org.joffload.OffloadException;
import org.joffload.loader.support.Log;
import org.joffload.spi.PluginProvider;

/** Finds the installed plugins. */
public final class Providers {
    // A damaged class path can make ServiceLoader fail on the same entry for ever.
    private static final int MAX_FAILURES = 32;

    private Providers() {}

    /** Returns them in the order of {@code auto}. One that cannot be made is passed over with a warning. */
    public static List<PluginProvider> find() {
        List<PluginProvider> providers = new ArrayList<>();
        Iterator<PluginProvider> found = ServiceLoader.load(PluginProvider.class, Providers.class.getClassLoader())
                .iterator();
        for (int failures = 0; failures < MAX_FAILURES; ) {
            try {
                if (!found.hasNext()) {
                    break;
                }
                providers.add(checked(found.next()));
            } catch (RuntimeException | ServiceConfigurationError | LinkageError | AssertionError e) {
                warnNotLoaded(e);
                failures++;
            }
        }
        for (String lost : MergedJar.lostProviders()) {
            try {
                providers.add(checked(Class.forName(lost)
                        .asSubclass(PluginProvider.class)
                        .getConstructor()
                        .newInstance()));
            } catch (ReflectiveOperationException | LinkageError e) {
                warnNotLoaded(e);
            }
        }
        checkNames(providers);
        providers.sort((first, second) -> Integer.compare(bestRank(first), bestRank(second)));
        return List.copyOf(providers);
    }

    private static void warnNotLoaded(Throwable failure) {
        Throwable cause = failure.getCause();
        Log.warn("a plugin could not be loaded: " + failure + (cause == null ? "" : ": " + cause));
    }

    private static PluginProvider checked(PluginProvider provider) {
        if (provider.names().isEmpty() || provider.autoRanks().isEmpty()) {
            throw new IllegalStateException(provider.getClass().getName() + " has no name, or no kind of device");
        }
        return provider;
    }

    private static int bestRank(PluginProvider provider) {
        return Collections.min(provider.autoRanks().values());
    }

    private static void checkNames(List<PluginProvider> providers) {
        Map<String, PluginProvider> owners = new HashMap<>();
        for (PluginProvider provider : providers) {
            for (String name : provider.names()) {
                PluginProvider other = owners.put(name, provider);
                if (other != null) {
                    throw new OffloadException("two plugins are called " + name + ": "
                            + other.getClass().getName() + " and "
                            + provider.getClass().getName() + "; remove one of them");
                }
            }
        }
    }
}
