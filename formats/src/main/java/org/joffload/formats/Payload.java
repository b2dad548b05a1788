package org.joffload.formats;

import java.lang.foreign.MemorySegment;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;

/**
 * An image that a container holds.
 *
 * @param bytes the image
 * @param properties what the container says about it: {@link #TRIPLE}, {@link #ARCH}, and keys of its writer's own
 */
public record Payload(MemorySegment bytes, Map<String, String> properties) {
    public static final String TRIPLE = "triple";
    public static final String ARCH = "arch";

    public Payload {
        properties = Collections.unmodifiableMap(new TreeMap<>(properties));
    }

    public String property(String key) {
        return properties.getOrDefault(key, "");
    }
}
