package org.joffload.plugin.host.lowering;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.joffload.plugin.host.lowering.Outline.Item;
import org.joffload.plugin.host.lowering.Outline.Signature;

/** What the rest of a source means for a kernel. It goes by names alone, and errs towards the slow, safe answer. */
final class SourceFacts {
    private static final Set<String> BARRIERS =
            Set.of("__syncthreads", "__syncthreads_count", "__syncthreads_and", "__syncthreads_or");

    private final Tokens tokens;
    private final Set<String> reachBarrier = new HashSet<>(BARRIERS);
    private final Set<String> takeReferences = new HashSet<>();
    private final Set<String> variables = new HashSet<>();
    private boolean barrierHasNoName;

    SourceFacts(Tokens tokens, List<Item> items) {
        this.tokens = tokens;
        List<Item> own = items.stream()
                .filter(item -> !tokens.inSystemHeader(item.range().to() - 1))
                .toList();
        findBarriers(own);
        findReferenceParameters();
        own.forEach(this::noteVariables);
    }

    /** Returns whether a barrier sits in a method or operator, which can run without being named. */
    boolean barrierHasNoName() {
        return barrierHasNoName;
    }

    boolean mayReachBarrier(Range code) {
        return tokens.mentionsAny(code, reachBarrier);
    }

    boolean mayTakeReference(String function) {
        return takeReferences.contains(function);
    }

    /** Returns whether a name from outside the kernel may change while it runs. */
    boolean mayChange(String name) {
        return variables.contains(name);
    }

    private void findBarriers(List<Item> items) {
        List<Item> clean = new ArrayList<>(items);
        clean.removeIf(item -> tokens.mentions(item.range(), "__global__"));
        for (boolean grew = true; grew; ) {
            grew = clean.removeIf(this::noteIfItReachesBarrier);
        }
    }

    private boolean noteIfItReachesBarrier(Item item) {
        if (!mayReachBarrier(item.range())) {
            return false;
        }
        Optional<Range> name = item.function().map(Signature::name).filter(range -> range.to() - range.from() == 1);
        name.ifPresentOrElse(range -> reachBarrier.add(tokens.at(range.from())), () -> barrierHasNoName = true);
        return true;
    }

    private void findReferenceParameters() {
        for (int i = 1; i < tokens.all().to(); i++) {
            if (tokens.is(i, "(") && tokens.isName(i - 1) && declaresReference(tokens.inside(i))) {
                takeReferences.add(tokens.at(i - 1));
            }
        }
        // Their references are const, and do not outlive the call.
        takeReferences.removeAll(Set.of("min", "max"));
    }

    private boolean declaresReference(Range parameters) {
        for (int i = parameters.from() + 1; i < parameters.to(); i = tokens.after(i)) {
            if ((tokens.is(i, "&") || tokens.is(i, "&&")) && !tokens.is(i - 1, ",")) {
                return true;
            }
        }
        return false;
    }

    /** Anything at namespace scope that is not a function, and not constant, may be a variable. */
    private void noteVariables(Item item) {
        Range range = new Range(item.range().from(), item.range().to() - 1);
        Optional<Declaration> declaration = Declaration.parse(tokens, range);
        if (declaration.isPresent()) {
            Range specifiers = declaration.get().specifiers();
            for (Declaration.Variable variable : declaration.get().variables()) {
                boolean constant = tokens.mentionsAny(specifiers, Set.of("constexpr", "__constant__", "typedef"))
                        || (tokens.mentions(specifiers, "const")
                                && variable.pointers().isEmpty());
                if (!constant) {
                    variables.add(tokens.at(variable.name()));
                }
            }
        } else if (item.function().isEmpty()) {
            boolean isType =
                    Keywords.TYPE_INTRODUCERS.contains(tokens.at(range.from())) && !tokens.mentions(range, "static");
            if (!isType && !tokens.is(range.from(), "using")) {
                range.indexes().filter(tokens::isName).forEach(i -> variables.add(tokens.at(i)));
            }
        }
    }
}
