package org.joffload.internal;

import java.util.Map;
import org.joffload.OffloadRuntime;

/** The service through which the API finds the dispatcher. */
public interface RuntimeProvider {
    /** See {@link org.joffload.Offload#open(Map)}. */
    OffloadRuntime open(Map<String, String> settings);
}
