package org.joffload.loader;

import java.util.Map;
import org.joffload.OffloadRuntime;
import org.joffload.internal.RuntimeProvider;

/** Offers the dispatcher to the API. */
public final class DispatcherProvider implements RuntimeProvider {
    @Override
    public OffloadRuntime open(Map<String, String> settings) {
        return Dispatcher.open(settings);
    }
}
