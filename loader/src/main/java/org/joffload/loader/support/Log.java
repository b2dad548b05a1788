package org.joffload.loader.support;

import java.lang.System.Logger.Level;
import java.util.EnumSet;
import java.util.List;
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
        SUMMARY,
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

    /** Returns whether {@code OFFLOAD_INFO} is set. */
    public boolean showsAny() {
        return !topics.isEmpty();
    }

    public void info(Topic topic, Supplier<String> message) {
        if (shows(topic)) {
            write(Level.INFO, asOneLine(message.get()));
        }
    }

    /** Logs several lines as one message, whatever the topics. */
    public static void table(List<String> lines) {
        write(Level.INFO, String.join("\n", lines));
    }

    public static void warn(String message) {
        write(Level.WARNING, message);
    }

    /** Names come from users' files, and must not break lines or steer a terminal. */
    public static String asOneLine(String text) {
        return text.replaceAll("[\\p{Cc}\\p{Zl}\\p{Zp}]", "?");
    }

    private static void write(Level level, String message) {
        if (isExiting()) {
            // The logging system has a shutdown hook of its own, and may be gone.
            System.err.println("JOffload: " + message);
        } else {
            System.getLogger(LOGGER).log(level, message);
        }
    }

    /** A thread that runs is no hook unless the JVM is exiting, so this removes nothing. */
    private static boolean isExiting() {
        try {
            var _ = Runtime.getRuntime().removeShutdownHook(Thread.currentThread());
            return false;
        } catch (IllegalStateException exiting) {
            return true;
        }
    }
}
