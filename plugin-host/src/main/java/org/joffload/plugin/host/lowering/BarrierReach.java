package org.joffload.plugin.host.lowering;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.joffload.plugin.common.source.tokens.Outline.Item;
import org.joffload.plugin.common.source.tokens.Range;
import org.joffload.plugin.common.source.tokens.Tokens;

/** Finds the functions and classes through which a kernel may wait for other threads. It goes by names, and errs towards "may". */
final class BarrierReach {
    private static final Set<String> BARRIERS = Set.of(
            "__syncthreads",
            "__syncthreads_count",
            "__syncthreads_and",
            "__syncthreads_or",
            "__syncwarp",
            "__ballot_sync",
            "__any_sync",
            "__all_sync",
            "__shfl_sync",
            "__shfl_up_sync",
            "__shfl_down_sync",
            "__shfl_xor_sync",
            "__match_any_sync",
            "__match_all_sync",
            "__reduce_add_sync",
            "__reduce_min_sync",
            "__reduce_max_sync",
            "__reduce_and_sync",
            "__reduce_or_sync",
            "__reduce_xor_sync");

    private final Tokens tokens;
    private final Set<String> names = new HashSet<>(BARRIERS);
    private final BitSet steps;
    private boolean hasNamelessPath;

    /** The steps are the tokens at which {@link Lockstep} has threads wait. */
    BarrierReach(Tokens tokens, List<Item> items, BitSet steps) {
        this.steps = steps;
        this.tokens = tokens;
        List<Item> clean = new ArrayList<>(items);
        // Nothing calls a kernel, or the declarations that stand for one.
        clean.removeIf(item -> item.range()
                .indexes()
                .anyMatch(i -> tokens.is(i, "__global__")
                        || tokens.at(i).startsWith("joffload_kernel_")
                        || tokens.at(i).startsWith("joffload_signature_")));
        for (boolean grew = true; grew; ) {
            grew = clean.removeIf(this::noteIfItReachesOne);
        }
    }

    /** Returns whether a kernel may reach a barrier without naming the way, as through an operator or an argument. */
    boolean mayBeHiddenFrom(Range parameters) {
        return hasNamelessPath || isNamedIn(parameters);
    }

    boolean isNamedIn(Range code) {
        return code.indexes().anyMatch(i -> steps.get(i) || names.contains(tokens.at(i)));
    }

    private boolean noteIfItReachesOne(Item item) {
        if (!isNamedIn(item.range())) {
            return false;
        }
        Optional<String> name = item.function().isPresent()
                ? Optional.of(item.function().get().name())
                        .filter(range -> range.to() - range.from() == 1)
                        .map(tokens::code)
                : className(item.range());
        name.ifPresentOrElse(names::add, () -> hasNamelessPath = true);
        return true;
    }

    /** Only for a named class or an alias, with no variable of it: whoever has one of its objects must then have named it. */
    private Optional<String> className(Range item) {
        int key = tokens.is(item.from(), "template") ? tokens.afterAngles(item.from() + 1, item.to()) : item.from();
        boolean isClass = (tokens.is(key, "struct") || tokens.is(key, "class"))
                && tokens.after(tokens.find(item, "{")) == item.to() - 1;
        boolean isAlias = tokens.is(key, "using") && tokens.is(key + 2, "=");
        return (isClass || isAlias) && tokens.isName(key + 1) ? Optional.of(tokens.at(key + 1)) : Optional.empty();
    }
}
