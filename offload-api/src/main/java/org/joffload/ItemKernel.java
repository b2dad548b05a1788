package org.joffload;

import java.io.Serializable;

/** A kernel that is written as a lambda, for {@link Device#run}. It is {@link Serializable} as an {@link IndexKernel} is. */
@FunctionalInterface
public interface ItemKernel extends Serializable {
    /** Does the work of one item. */
    void run(WorkItem item);
}
