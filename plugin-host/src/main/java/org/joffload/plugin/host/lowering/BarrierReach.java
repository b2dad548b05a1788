package org.joffload.plugin.host.lowering;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.joffload.plugin.host.lowering.Outline.Item;

/** Finds the functions and classes through which a kernel may reach a barrier. It goes by names, and errs towards "may". */
final class BarrierReach {
    private static final Set<String> BARRIERS =
            Set.of("__syncthreads", "__syncthreads_count", "__syncthreads_and", "__syncthreads_or");

    private final Tokens tokens;
    private final Set<String> names = new HashSet<>(BARRIERS);
    private boolean hasNamelessPath;

    BarrierReach(Tokens tokens, List<Item> items) {
        this.tokens = tokens;
        List<Item> clean = new ArrayList<>(items);
        clean.removeIf(item -> tokens.mentions(item.range(), "__global__"));
        for (boolean grew = true; grew; ) {
            grew = clean.removeIf(this::noteIfItReachesOne);
        }
    }

    /** Returns whether a kernel may reach a barrier without naming the way, as through an operator or an argument. */
    boolean mayBeHiddenFrom(Range parameters) {
        return hasNamelessPath || isNamedIn(parameters);
    }

    boolean isNamedIn(Range code) {
        return tokens.mentionsAny(code, names);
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

    /** Only for {@code struct Name {...};}, since whoever has one of its objects must then have named it. */
    private Optional<String> className(Range item) {
        int brace = tokens.find(item, "{");
        boolean isPlain = tokens.after(brace) == item.to() - 1
                && tokens.isName(brace - 1)
                && (tokens.is(brace - 2, "struct") || tokens.is(brace - 2, "class"));
        return isPlain ? Optional.of(tokens.at(brace - 1)) : Optional.empty();
    }
}
