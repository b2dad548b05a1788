package org.joffload.loader.trace;

import java.util.Map;
import org.joffload.Grid;
import org.joffload.spi.Image;

/** Something that the runtime does, as the log, the trace and the flight recorder describe it. */
public sealed interface Activity {
    /** Returns its label in a trace. */
    String name();

    String category();

    /** Returns texts and numbers. */
    Map<String, Object> details();

    /**
     * A kernel's launch.
     *
     * @param variant which of the kernel's variants runs, or empty for none
     */
    record Launch(String name, Grid grid, String device, String variant) implements Activity {
        @Override
        public String category() {
            return "launch";
        }

        @Override
        public Map<String, Object> details() {
            return variant.isEmpty()
                    ? Map.of("grid", grid.toString(), "device", device)
                    : Map.of("grid", grid.toString(), "device", device, "variant", variant);
        }

        @Override
        public String toString() {
            return "launch " + name + " over " + grid + " on " + device
                    + (variant.isEmpty() ? "" : ", as the " + variant);
        }
    }

    /** A graph's replay. */
    record Replay(int steps, String device) implements Activity {
        @Override
        public String name() {
            return "a graph of " + steps + (steps == 1 ? " step" : " steps");
        }

        @Override
        public String category() {
            return "launch";
        }

        @Override
        public Map<String, Object> details() {
            return Map.of("device", device);
        }

        @Override
        public String toString() {
            return "replay " + name() + " on " + device;
        }
    }

    /** A copy. Each end is a device's id, or {@link #APPLICATION}. */
    record Copy(String from, String to, long bytes) implements Activity {
        /** Arrays, segments and host buffers. It is not called the host, which is a device. */
        public static final String APPLICATION = "application";

        boolean isWrite() {
            return from.equals(APPLICATION);
        }

        boolean isRead() {
            return to.equals(APPLICATION);
        }

        @Override
        public String name() {
            return isWrite() ? "write" : isRead() ? "read" : "copy";
        }

        @Override
        public String category() {
            return "copy";
        }

        @Override
        public Map<String, Object> details() {
            return Map.of("from", from, "to", to, "bytes", bytes);
        }

        @Override
        public String toString() {
            return name() + " " + bytes + " bytes" + (isWrite() ? "" : " from " + from) + (isRead() ? "" : " to " + to);
        }
    }

    /** A fill of device memory. */
    record Fill(long bytes) implements Activity {
        @Override
        public String name() {
            return "fill";
        }

        @Override
        public String category() {
            return "fill";
        }

        @Override
        public Map<String, Object> details() {
            return Map.of("bytes", bytes);
        }
    }

    /** A run of a compiler, or of a front end. */
    record Compile(String image, boolean isTranslation) implements Activity {
        @Override
        public String name() {
            return (isTranslation ? "translate " : "compile ") + image;
        }

        @Override
        public String category() {
            return "compile";
        }

        @Override
        public Map<String, Object> details() {
            return Map.of();
        }
    }

    /** The loading of a binary by a driver. */
    record Load(String image, Image binary, String device) implements Activity {
        @Override
        public String name() {
            return "load " + image;
        }

        @Override
        public String category() {
            return "load";
        }

        @Override
        public Map<String, Object> details() {
            return Map.of("format", format(), "bytes", binary.bytes().byteSize(), "device", device);
        }

        String format() {
            return (binary.info().format() + " " + binary.info().target()).strip();
        }
    }
}
