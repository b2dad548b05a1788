package org.joffload.loader.headers;

/**
 * One place where a compile looked for a header, and what was there.
 *
 * @param place an absolute path, or a resource as {@link HeaderFiles} spells it
 * @param isOfCompiler whether the compiler looked there by itself
 * @param outcome a checksum of the file, or one of the constants
 */
public record Lookup(String place, boolean isOfCompiler, long outcome) {
    static final long ABSENT = 0;
    static final long FOLDER = 1;
    static final long UNREADABLE = 2;

    /** It changed while the compiler ran, so nobody knows what was read. No later look agrees with this. */
    static final long UNKNOWN = 3;
}
