package org.joffload;

import java.io.Serial;

/** A failure that is not the caller's misuse. */
public class OffloadException extends RuntimeException {
    @Serial
    private static final long serialVersionUID = 1;

    /** Creates an exception with a message for the user. */
    public OffloadException(String message) {
        super(message);
    }

    /** Creates an exception with a message for the user, and its cause. */
    public OffloadException(String message, Throwable cause) {
        super(message, cause);
    }
}
