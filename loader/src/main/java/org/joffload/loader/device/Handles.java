package org.joffload.loader.device;

import org.jspecify.annotations.Nullable;

/** Checks that an object of an API interface is one of ours. */
final class Handles {
    private Handles() {}

    static <T> T own(Class<T> type, @Nullable Object handle, String what) {
        if (handle == null || !type.isInstance(handle)) {
            throw new IllegalArgumentException("expected " + what + " made by JOffload, got "
                    + (handle == null ? "null" : handle.getClass().getName()));
        }
        return type.cast(handle);
    }
}
