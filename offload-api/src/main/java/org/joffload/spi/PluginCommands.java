package org.joffload.spi;

import java.lang.foreign.MemorySegment;

/** Takes work in order, for a {@link PluginQueue} or a {@link PluginGraph}. No size is zero, and host ranges are pinned. */
public interface PluginCommands {
    /** Adds a kernel. */
    void launch(LaunchRequest launch);

    /** Adds a copy between ranges that do not overlap. */
    void copy(PluginMemory from, long fromOffset, PluginMemory to, long toOffset, long bytes);

    /** Adds a copy from the host. */
    void write(MemorySegment from, PluginMemory to, long toOffset);

    /** Adds a copy to the host. */
    void read(PluginMemory from, long fromOffset, MemorySegment to);

    /** Adds a fill with the low 1, 2, 4 or 8 bytes of the pattern. Offset and size are multiples of that width. */
    void fill(PluginMemory memory, long offset, long bytes, long pattern, int patternBytes);
}
