package org.joffload.plugin.host;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What Linux says about this computer.
 *
 * @param cpuName the processor's name
 * @param cpuFeatures its instruction sets, on which code built for it depends
 * @param memoryBytes its memory, or the container's share
 */
record Machine(String cpuName, String cpuFeatures, long memoryBytes) {
    static final String ARCHITECTURE = System.getProperty("os.arch");

    static boolean isX86() {
        return ARCHITECTURE.equals("amd64");
    }

    static Machine read() {
        Map<String, String> cpu = firstRecord("/proc/cpuinfo");

        return new Machine(
                cpu.getOrDefault("model name", ARCHITECTURE + " CPU"),
                ARCHITECTURE + " " + cpu.getOrDefault("flags", cpu.getOrDefault("Features", "")),
                Math.min(physicalMemory(), containerMemory()));
    }

    private static long physicalMemory() {
        String total = firstRecord("/proc/meminfo").getOrDefault("MemTotal", "");
        return total.matches("\\d+ kB") ? Long.parseLong(total.replace(" kB", "")) << 10 : Long.MAX_VALUE;
    }

    private static long containerMemory() {
        List<String> limit = firstParagraph("/sys/fs/cgroup/memory.max");
        return !limit.isEmpty() && limit.getFirst().matches("\\d{1,18}")
                ? Long.parseLong(limit.getFirst())
                : Long.MAX_VALUE;
    }

    private static Map<String, String> firstRecord(String file) {
        Map<String, String> fields = new HashMap<>();
        for (String line : firstParagraph(file)) {
            String[] field = line.split(":", 2);
            fields.put(field[0].strip(), field.length > 1 ? field[1].strip() : "");
        }
        return fields;
    }

    private static List<String> firstParagraph(String file) {
        try {
            // Unlike a stream of lines, this works on a thread that has been interrupted.
            String text = Files.readString(Path.of(file), ISO_8859_1);
            int end = text.indexOf("\n\n");
            return List.of((end < 0 ? text : text.substring(0, end)).strip().split("\n", -1));
        } catch (IOException notOnThisSystem) {
            return List.of();
        }
    }
}
