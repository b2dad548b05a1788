package org.joffload.spi;

import java.util.Optional;
import java.util.Set;
import org.joffload.Extent;

/**
 * The launches that a faster form of a {@link TranslatedKernel} is written for. That form has the kernel's parameters
 * and ABI, and gives the same results and faults.
 *
 * @param block the only block that it runs with, or nothing if it takes any
 * @param assumptions the indexes of those {@link LaunchFormulas#assumptions} that must hold
 */
public record Variant(Optional<Extent> block, Set<Integer> assumptions) {
    /** Copies the set. */
    public Variant {
        assumptions = Set.copyOf(assumptions);
    }
}
