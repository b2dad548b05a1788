package org.joffload.plugin.host.lowering;

import java.io.Serial;

/** A kernel has a form that is not rewritten into thread loops. It then runs as it was written. */
final class Unsupported extends RuntimeException {
    @Serial
    private static final long serialVersionUID = 1;

    Unsupported() {
        super(null, null, false, false);
    }

    static void unless(boolean supported) {
        if (!supported) {
            throw new Unsupported();
        }
    }
}
