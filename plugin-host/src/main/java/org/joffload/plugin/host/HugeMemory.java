package org.joffload.plugin.host;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Knows the largest of a device's buffers in which a 32-bit subscript can wrap. The thread loops ask; see {@code hints.h}. */
final class HugeMemory {
    private static final long LEAST_BYTES = (1L << 32) - HostPlugin.MAX_BLOCK_THREADS;

    private final List<Long> sizes = new ArrayList<>(List.of(0L));
    private volatile long largest;

    /** Returns 0 if there is none. */
    long largest() {
        return largest;
    }

    /** Notes a buffer, and returns what forgets it. */
    Runnable add(long bytes) {
        if (bytes < LEAST_BYTES) {
            return () -> {};
        }
        change(() -> sizes.add(bytes));
        return () -> change(() -> sizes.remove(Long.valueOf(bytes)));
    }

    private synchronized void change(Runnable change) {
        change.run();
        largest = Collections.max(sizes);
    }
}
