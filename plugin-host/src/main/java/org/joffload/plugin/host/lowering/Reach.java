package org.joffload.plugin.host.lowering;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.joffload.cudafrontend.tokens.Outline.Item;
import org.joffload.cudafrontend.tokens.Range;
import org.joffload.cudafrontend.tokens.Tokens;

/**
 * Finds the functions and classes through which a kernel may get to something, such as a barrier. It goes by names, and
 * errs towards "may".
 */
final class Reach {
    private final Tokens tokens;
    private final Set<String> names;
    private final BitSet places;
    private boolean hasNamelessPath;

    /** What is sought is any of the words, or any of the tokens at those places. */
    Reach(Tokens tokens, List<Item> items, Set<String> words, BitSet places) {
        this.names = new HashSet<>(words);
        this.places = places;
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

    /** Returns whether a kernel may get there without naming the way, as through an operator or an argument. */
    boolean mayBeHiddenFrom(Range parameters) {
        return hasNamelessPath || isNamedIn(parameters);
    }

    boolean isNamedIn(Range code) {
        return code.indexes().anyMatch(i -> places.get(i) || names.contains(tokens.at(i)));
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
