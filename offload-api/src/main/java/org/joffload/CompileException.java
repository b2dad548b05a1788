package org.joffload;

import java.io.Serial;

/** Source did not compile. The message includes the compiler's log, with the user's file names and lines. */
public final class CompileException extends OffloadException {
    @Serial
    private static final long serialVersionUID = 1;

    private final String log;

    /** Creates an exception from a one-line summary and what the compiler printed. */
    public CompileException(String summary, String log) {
        super(log.isBlank() ? summary : summary + ":\n" + log.stripTrailing());
        this.log = log;
    }

    /** Returns what the compiler printed. */
    public String log() {
        return log;
    }
}
