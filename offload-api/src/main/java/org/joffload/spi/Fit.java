package org.joffload.spi;

/** How well an image suits a device. */
public sealed interface Fit {
    /** The classes of fit, best first. */
    enum Level {
        /** A binary built for this very device. */
        EXACT,
        /** A binary that this device can run. */
        COMPATIBLE,
        /** PTX or IR, which the driver finishes. */
        INTERMEDIATE,
        /** Source, which needs a {@link Compiler}. */
        SOURCE,
        /** A binary that only the driver can judge, because it or the device is newer than the plugin. */
        UNKNOWN
    }

    /**
     * The device can take the image.
     *
     * @param level the class of fit
     * @param score breaks ties within the class; higher wins
     */
    record Accepted(Level level, int score) implements Fit {}

    /**
     * The device cannot take the image.
     *
     * @param reason why not, for the user
     */
    record Refused(String reason) implements Fit {}
}
