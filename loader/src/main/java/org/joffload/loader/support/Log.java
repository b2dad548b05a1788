package org.joffload.loader.support;

import java.lang.System.Logger.Level;
import java.util.EnumSet;
import java.util.Set;
import java.util.function.Supplier;

/** Writes what {@code OFFLOAD_INFO} asks for, and warnings. The logging system is not started until one is due. */
public final class Log {
    /** The values of {@code OFFLOAD_INFO}. */
    public enum Topic {
        LAUNCH,
        COPY,
        MAP,
        COMPILE,
        LIFECYCLE,
        ALL
    }

    private static final String LOGGER = "org.joffload";

    private final Set<Topic> topics;

    Log(Set<Topic> topics) {
        this.topics = topics.contains(Topic.ALL) ? EnumSet.allOf(Topic.class) : topics;
    }

    /** Lets a path that must not allocate skip making the message's supplier. */
    public boolean shows(Topic topic) {
        return topics.contains(topic);
    }

    public void info(Topic topic, Supplier<String> message) {
        if (shows(topic)) {
            System.getLogger(LOGGER).log(Level.INFO, message);
        }
    }

    public static void warn(String message) {
        System.getLogger(LOGGER).log(Level.WARNING, message);
    }
}
