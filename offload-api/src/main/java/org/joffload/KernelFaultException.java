package org.joffload;

import java.io.Serial;

/** A kernel faulted. What it wrote is undefined, and is not copied back. The device stays usable. */
public final class KernelFaultException extends OffloadException {
    @Serial
    private static final long serialVersionUID = 1;

    /** Creates an exception with a message for the user. */
    public KernelFaultException(String message) {
        super(message);
    }

    /** Creates an exception with a message for the user, and its cause. */
    public KernelFaultException(String message, Throwable cause) {
        super(message, cause);
    }
}
