package org.joffload.benchmarks.calls;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.SymbolLookup;

/** What the do-nothing CUDA driver is given, and what it has seen. */
final class NullDriver {
    /** The driver never reads the code. */
    static final String PTX = """
            .version 8.0
            .target sm_80
            .address_size 64
            .visible .entry saxpy(.param .u32 n, .param .f32 a, .param .u64 x, .param .u64 y)
            {
                ret;
            }
            """;

    private NullDriver() {}

    /** Throws unless the driver has had so many launches, each with {@link Saxpy#ITEMS} as its first argument. */
    @SuppressWarnings("restricted")
    static void check(long launches) {
        long items = SymbolLookup.libraryLookup("libcuda.so.1", Arena.global())
                .findOrThrow("launched_items")
                .reinterpret(Long.BYTES)
                .get(JAVA_LONG, 0);
        if (items != launches * Saxpy.ITEMS) {
            throw new IllegalStateException(launches + " launches reached the driver as " + items + " items");
        }
    }
}
