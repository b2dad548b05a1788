package org.joffload.spi;

import java.util.Optional;

/**
 * A variable of a binary.
 *
 * @param name its name in the source, with its namespace
 * @param symbol its name in the binary
 * @param byteSize its size
 * @param scalar the primitive that it is made of, if there is just one
 * @param readOnly whether it is {@code const}, so that the compiler may have built its value into the code
 */
public record GlobalInfo(String name, String symbol, long byteSize, Optional<Scalar> scalar, boolean readOnly) {
    /** The name of a variable that is not the user's. Through it, the modules of a program share their static variables. */
    public static final String STATICS = "joffload_statics";
}
