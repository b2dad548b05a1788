package org.joffload.plugin.host;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.joffload.Extent;
import org.joffload.spi.LaunchRequest;
import org.joffload.spi.LaunchShape;
import org.jspecify.annotations.Nullable;

/** The native {@code Launch} struct of {@code launch.h}. A queue runs one launch at a time, and reuses it. */
final class LaunchRecord {
    private static final long NEXT_BLOCK = 0;
    private static final long BLOCK_COUNT = 64;
    private static final long BLOCKS_PER_CLAIM = 72;
    private static final long GRID = 80;
    private static final long BLOCK = 92;
    private static final long FAULTED = 104;
    private static final long FAULT = 128;
    private static final long ARGUMENTS = 1024;

    // Enough claims to even out uneven blocks, and few enough that claiming costs nothing.
    static final int CLAIMS_PER_THREAD = 32;

    private MemorySegment memory = MemorySegment.NULL;
    // What the struct was last filled in for.
    private @Nullable LaunchShape shape;
    private long blocks;

    /** Fills the struct in, and returns the number of blocks. */
    @SuppressWarnings("ReferenceEquality")
    long prepare(LaunchRequest launch, int threads) {
        long bytes = ARGUMENTS + launch.values().byteSize();
        if (memory.byteSize() < bytes) {
            memory = Arena.ofAuto().allocate(2 * bytes, ARGUMENTS);
            shape = null;
        }
        memory.set(JAVA_LONG, NEXT_BLOCK, 0);
        memory.set(JAVA_INT, FAULTED, 0);
        if (launch.shape() != shape) {
            shape = launch.shape();
            putShape(launch.shape(), threads);
        }
        MemorySegment.copy(
                launch.values(), 0, memory, ARGUMENTS, launch.values().byteSize());
        return blocks;
    }

    private void putShape(LaunchShape launched, int threads) {
        Extent items = launched.items();
        Extent block = launched.block().orElseThrow();
        Extent grid = new Extent(items.x() / block.x(), items.y() / block.y(), items.z() / block.z());
        blocks = grid.volume();
        memory.set(JAVA_LONG, BLOCK_COUNT, blocks);
        memory.set(JAVA_LONG, BLOCKS_PER_CLAIM, Math.max(1, blocks / ((long) threads * CLAIMS_PER_THREAD)));
        put(GRID, grid);
        put(BLOCK, block);
    }

    MemorySegment memory() {
        return memory;
    }

    boolean hasFaulted() {
        return memory.get(JAVA_INT, FAULTED) != 0;
    }

    String fault() {
        return memory.getString(FAULT);
    }

    private void put(long offset, Extent size) {
        memory.set(JAVA_INT, offset, (int) size.x());
        memory.set(JAVA_INT, offset + Integer.BYTES, (int) size.y());
        memory.set(JAVA_INT, offset + 2 * Integer.BYTES, (int) size.z());
    }
}
