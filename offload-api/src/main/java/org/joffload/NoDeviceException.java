package org.joffload;

import java.io.Serial;

/** No device matches a selector. The message lists what exists. */
public final class NoDeviceException extends OffloadException {
    @Serial
    private static final long serialVersionUID = 1;

    /** Creates an exception with a message for the user. */
    public NoDeviceException(String message) {
        super(message);
    }

    /** Creates an exception with a message for the user, and its cause. */
    public NoDeviceException(String message, Throwable cause) {
        super(message, cause);
    }
}
