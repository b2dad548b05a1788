package org.joffload;

import java.io.Serial;

/** A device has no room, even with the pool emptied. The device stays usable. */
public final class OutOfDeviceMemoryException extends OffloadException {
    @Serial
    private static final long serialVersionUID = 1;

    /** Creates an exception with a message for the user. */
    public OutOfDeviceMemoryException(String message) {
        super(message);
    }

    /** Creates an exception with a message for the user, and its cause. */
    public OutOfDeviceMemoryException(String message, Throwable cause) {
        super(message, cause);
    }
}
