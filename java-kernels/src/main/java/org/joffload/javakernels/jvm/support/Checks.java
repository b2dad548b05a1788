package org.joffload.javakernels.jvm.support;

import java.util.Objects;

/** A kernel's checks. They cannot be in {@link Fault}, since the JIT compiler does not inline an exception's methods in helpers. */
public final class Checks {
    private Checks() {}

    /** The JIT compiler knows {@code checkIndex}, and moves it out of loops. */
    public static void checkIndex(int index, int length, int site) {
        try {
            var _ = Objects.checkIndex(index, length);
        } catch (IndexOutOfBoundsException _) {
            throw Fault.at(site, index, length);
        }
    }
}
