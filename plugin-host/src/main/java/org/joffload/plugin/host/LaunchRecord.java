package org.joffload.plugin.host;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.joffload.Extent;
import org.joffload.spi.LaunchRequest;
import org.joffload.spi.LaunchShape;
import org.jspecify.annotations.Nullable;

/**
 * The native {@code Launch} structs of {@code launch.h}, one for each part of a grid. A thread starts on its own part and
 * then helps with the others, so from one launch to the next most data stays in the cache of one core. A queue runs one
 * launch at a time, and reuses this.
 */
final class LaunchRecord {
    private static final long NEXT_BLOCK = 0;
    private static final long END_BLOCK = 64;
    private static final long BLOCKS_PER_CLAIM = 72;
    private static final long GRID = 80;
    private static final long BLOCK = 92;
    private static final long FAULTED = 104;
    private static final long LARGEST_MEMORY = 112;
    private static final long FAULT = 128;
    private static final long ARGUMENTS = 1024;

    // Enough claims to even out uneven blocks, and few enough that claiming costs nothing.
    static final int CLAIMS_PER_THREAD = 32;
    // One block of a brief kernel can take less time than claiming it.
    private static final int BRIEF_BLOCKS_PER_CLAIM = 2;

    private static final VarHandle INTS = JAVA_INT.varHandle();

    private final List<MemorySegment> structs = new ArrayList<>();
    private final Overruns overruns = new Overruns();
    private int parts;
    // What the structs were last filled in for.
    private @Nullable LaunchShape shape;
    private long blocks;

    /** Fills the structs in, and returns the number of blocks. */
    @SuppressWarnings("ReferenceEquality")
    long prepare(LaunchRequest launch, int threads, int mostParts, long largestMemory) {
        long valueBytes = launch.values().byteSize();
        if (launch.shape() != shape
                || parts != Math.min(mostParts, blocks)
                || structs.getFirst().byteSize() < ARGUMENTS + valueBytes) {
            layOut(launch.shape(), ARGUMENTS + valueBytes, threads, mostParts);
        }
        for (int part = 0; part < parts; part++) {
            MemorySegment struct = structs.get(part);
            struct.set(JAVA_LONG, NEXT_BLOCK, startOf(part));
            struct.set(JAVA_INT, FAULTED, 0);
            struct.set(JAVA_LONG, LARGEST_MEMORY, largestMemory);
            MemorySegment.copy(launch.values(), 0, struct, ARGUMENTS, valueBytes);
        }
        return blocks;
    }

    int parts() {
        return parts;
    }

    MemorySegment struct(int part) {
        return structs.get(part);
    }

    /** It may say yes just after the last was claimed, which only costs a call. */
    boolean hasBlocksLeft(int part) {
        return structs.get(part).get(JAVA_LONG, NEXT_BLOCK) < structs.get(part).get(JAVA_LONG, END_BLOCK);
    }

    Overruns overruns() {
        return overruns;
    }

    /** Does for a trap what {@code launch.h} does for other faults. */
    void noteTrap(int part, String what) {
        if ((int) INTS.getAndSet(structs.get(part), FAULTED, 1) == 0) {
            structs.get(part).setString(FAULT, "one of its blocks: " + what);
        }
    }

    /** If a part has faulted, keeps the blocks of all from starting. */
    void stopIfFaulted(int part) {
        if (structs.get(part).get(JAVA_INT, FAULTED) != 0) {
            for (int other = 0; other < parts; other++) {
                structs.get(other).set(JAVA_LONG, NEXT_BLOCK, blocks);
            }
        }
    }

    Optional<String> fault() {
        for (int part = 0; part < parts; part++) {
            if (structs.get(part).get(JAVA_INT, FAULTED) != 0) {
                return Optional.of(structs.get(part).getString(FAULT));
            }
        }
        return Optional.empty();
    }

    private void layOut(LaunchShape launched, long bytes, int threads, int mostParts) {
        Extent items = launched.items();
        Extent block = launched.block().orElseThrow();
        Extent grid = new Extent(items.x() / block.x(), items.y() / block.y(), items.z() / block.z());
        shape = null;
        blocks = grid.volume();
        parts = (int) Math.min(mostParts, blocks);
        if (!structs.isEmpty() && structs.getFirst().byteSize() < bytes) {
            structs.clear();
        }
        while (structs.size() < parts) {
            structs.add(Arena.ofAuto()
                    .allocate(structs.isEmpty() ? 2 * bytes : structs.getFirst().byteSize(), ARGUMENTS));
        }
        long blocksPerClaim = blocksPerClaim(blocks, threads, parts == 1);
        for (int part = 0; part < parts; part++) {
            MemorySegment struct = structs.get(part);
            struct.set(JAVA_LONG, END_BLOCK, startOf(part + 1));
            struct.set(JAVA_LONG, BLOCKS_PER_CLAIM, blocksPerClaim);
            put(struct, GRID, grid);
            put(struct, BLOCK, block);
        }
        shape = launched;
    }

    /** A launch that looks brief may still be long and uneven, so it too leaves helpers many claims if it is large. */
    static long blocksPerClaim(long blocks, int threads, boolean looksBrief) {
        long fewest = looksBrief ? Math.clamp(blocks / threads, 1, BRIEF_BLOCKS_PER_CLAIM) : 1;
        return Math.max(fewest, blocks / ((long) threads * CLAIMS_PER_THREAD));
    }

    private long startOf(int part) {
        return part == 0 ? 0 : part == parts ? blocks : blocks / parts * part;
    }

    private static void put(MemorySegment struct, long offset, Extent size) {
        struct.set(JAVA_INT, offset, (int) size.x());
        struct.set(JAVA_INT, offset + Integer.BYTES, (int) size.y());
        struct.set(JAVA_INT, offset + 2 * Integer.BYTES, (int) size.z());
    }
}
