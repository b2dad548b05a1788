package org.joffload;

import java.io.Serializable;

/**
 * The body of a parallel loop, for {@link Device#forEach}. It is {@link Serializable} because the JDK tells only of such a
 * lambda where its code is. Nothing is serialized, so it may capture anything.
 */
@FunctionalInterface
public interface IndexKernel extends Serializable {
    /** Does the work for one index. The indexes run in any order, and many at once. */
    void run(int index);
}
