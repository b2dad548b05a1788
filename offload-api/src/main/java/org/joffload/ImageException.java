package org.joffload;

import java.io.Serial;

/** An image cannot be read, or fits no device. */
public final class ImageException extends OffloadException {
    @Serial
    private static final long serialVersionUID = 1;

    /** Creates an exception with a message for the user. */
    public ImageException(String message) {
        super(message);
    }

    /** Creates an exception with a message for the user, and its cause. */
    public ImageException(String message, Throwable cause) {
        super(message, cause);
    }
}
