package org.joffload.spi;

import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeSet;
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

    /** Returns words for a log, such as {@code variant for blocks of 256 x 1 x 1, assuming 0-3 7}. */
    @Override
    public String toString() {
        StringJoiner runs = new StringJoiner(" ").setEmptyValue("nothing");
        for (int first : new TreeSet<>(assumptions)) {
            if (!assumptions.contains(first - 1)) {
                int last = first;
                while (assumptions.contains(last + 1)) {
                    last++;
                }
                runs.add(first == last ? Integer.toString(first) : first + "-" + last);
            }
        }
        return "variant for " + block.map(size -> "blocks of " + size).orElse("any block") + ", assuming " + runs;
    }
}
