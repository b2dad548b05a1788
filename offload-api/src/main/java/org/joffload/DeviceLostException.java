package org.joffload;

import java.io.Serial;

/** A device has failed for good. The cause is its first fault. */
public final class DeviceLostException extends OffloadException {
    @Serial
    private static final long serialVersionUID = 1;

    /** Creates an exception with a message for the user. */
    public DeviceLostException(String message) {
        super(message);
    }

    /** Creates an exception with a message for the user, and its cause. */
    public DeviceLostException(String message, Throwable cause) {
        super(message, cause);
    }
}
