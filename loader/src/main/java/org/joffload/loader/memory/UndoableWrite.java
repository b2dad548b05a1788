package org.joffload.loader.memory;

import java.lang.foreign.MemorySegment;

/**
 * Overwrites the application's memory from its start, chunk by chunk, and keeps what was there. A device can be lost at
 * any moment, so nothing else lets a download write before its last chunk has arrived.
 */
final class UndoableWrite {
    private final MemorySegment target;
    private final MemorySegment kept;
    private final BulkCopier copier;
    private long written;

    /** {@code kept} is of the target's size, and gets its old bytes. */
    UndoableWrite(MemorySegment target, MemorySegment kept, BulkCopier copier) {
        this.target = target;
        this.kept = kept;
        this.copier = copier;
    }

    long written() {
        return written;
    }

    void append(MemorySegment chunk) {
        MemorySegment part = target.asSlice(written, chunk.byteSize());
        copier.copy(part, kept.asSlice(written, chunk.byteSize()));
        copier.copy(chunk, part);
        written += chunk.byteSize();
    }

    /** Like {@link #append}, for a chunk that has arrived in the very place where the old bytes are to be kept. */
    void appendBySwap(long bytes) {
        copier.swap(kept.asSlice(written, bytes), target.asSlice(written, bytes));
        written += bytes;
    }

    /** Runs the steps that append. If they throw, the target is as it was. */
    void orUndo(Runnable steps) {
        try {
            steps.run();
        } catch (RuntimeException | Error e) {
            // A target whose arena has closed has nothing to put back into.
            if (written > 0 && target.scope().isAlive()) {
                copier.copy(kept.asSlice(0, written), target.asSlice(0, written));
            }
            throw e;
        }
    }
}
