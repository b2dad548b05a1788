package org.joffload.loader.support;

import java.util.Map;

/** Makes settings that see other variables than this process has. */
public final class Environments {
    private Environments() {}

    public static Settings settings(Map<String, String> overrides, Map<String, String> variables) {
        return new Settings(overrides, _ -> null, variables);
    }
}
