package org.joffload.plugin.opencl;

import org.jspecify.annotations.Nullable;

/**
 * The arguments that a kernel object still has from its last launch, which need not be set again. A buffer is known by
 * its object, since a new one may get a freed one's handle.
 */
final class HeldArguments {
    /** The owner of an argument that is only its bits. */
    static final Object VALUE = new Object();

    private final @Nullable Object[] owners;
    private final long[] bits;

    HeldArguments(int count) {
        owners = new Object[count];
        bits = new long[count];
    }

    @SuppressWarnings("ReferenceEquality")
    boolean has(int index, Object owner, long value) {
        return owners[index] == owner && bits[index] == value;
    }

    void note(int index, Object owner, long value) {
        owners[index] = owner;
        bits[index] = value;
    }

    void forget(int index) {
        owners[index] = null;
    }
}
