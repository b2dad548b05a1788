package org.joffload.plugin.host.lowering;

import java.util.Optional;
import java.util.Set;
import org.joffload.cudafrontend.tokens.Keywords;
import org.joffload.cudafrontend.tokens.Range;
import org.joffload.cudafrontend.tokens.Tokens;

/** Guesses how code uses memory, and so whether lanes would speed it up. A wrong guess costs only time. */
record Accesses(KernelSource source, ThreadScope scope) {
    Accesses {
        source = source.forGuesses();
    }

    boolean anyIn(Range code) {
        return code.indexes().anyMatch(this::isAccess) || callsSlowly(code);
    }

    /**
     * Lanes that read scattered elements still hide each other's latency, unless some of them are idle, as in the rows
     * of a sparse matrix. A thread whose counter walks along a row of its own is better vectorised along that row.
     */
    boolean suitLanes(Range code, Optional<String> counter, boolean someAreIdle) {
        return !(someAreIdle && callsSlowly(code))
                && code.indexes()
                        .filter(this::isAccess)
                        .allMatch(i -> !isOwnArray(i)
                                && (isInStep(i) || !(someAreIdle || isStore(i) || walksOwnRow(i, counter))));
    }

    /**
     * Returns whether branches choose where the loop goes next, as in a binary search or a walk down a tree. A thread on
     * its own would mispredict half of them, which costs more than idle lanes do. With clang that holds only for
     * branches that read no memory, because it reads under a mask with a branch for each lane.
     */
    boolean isSearch(LoopParts loop) {
        return loop.body()
                .flattened()
                .filter(Statement.If.class::isInstance)
                .flatMap(branch -> branch.parts().stream())
                .map(Statement::range)
                .filter(arm -> !(source.facts().isForClang() && anyIn(arm)))
                .anyMatch(arm -> setsWhatIsTested(arm, loop.condition()) || setsWhatIsTested(arm, loop.again()));
    }

    /** Neither a step such as {@code i++} counts nor a flag that ends the loop: such loops walk along a row. */
    private boolean setsWhatIsTested(Range code, Range test) {
        Tokens tokens = source.tokens();
        return test.indexes()
                .filter(tokens::isName)
                .flatMap(name -> source.uses().of(tokens.at(name), code))
                .anyMatch(use -> tokens.is(use + 1, "=") && !isLoneLiteral(use + 2));
    }

    private boolean isLoneLiteral(int start) {
        Tokens tokens = source.tokens();
        int i = tokens.is(start, "-") ? start + 1 : start;
        return (tokens.isNumber(i) || tokens.is(i, "true") || tokens.is(i, "false")) && tokens.is(i + 1, ";");
    }

    boolean areInStep(Range code) {
        return code.indexes().filter(this::isAccess).allMatch(this::isInStep);
    }

    private boolean walksOwnRow(int access, Optional<String> counter) {
        Tokens tokens = source.tokens();
        int last = access;
        while (tokens.is(tokens.after(last), "[")) {
            last = tokens.after(last);
        }
        Range index = tokens.inside(last);
        return counter.filter(name -> tokens.mentions(index, name)).isPresent() && !tokens.mentions(index, "[");
    }

    private boolean callsSlowly(Range code) {
        return source.facts().slowCalls().isNamedIn(code);
    }

    private boolean isAccess(int i) {
        Tokens tokens = source.tokens();
        boolean followsValue = tokens.isWord(i - 1)
                || tokens.isNumber(i - 1)
                || Set.of(")", "]").contains(tokens.at(i - 1));
        return tokens.is(i, "[") || tokens.is(i, "->") || (tokens.is(i, "*") && !followsValue);
    }

    /** An array of the thread's own, or a pointer that it moves. */
    private boolean isOwnArray(int access) {
        return scope.variables().get(source.tokens().at(baseOf(access))) == Variance.UNKNOWN;
    }

    /** Whether neighbouring lanes use the same element, or neighbouring ones. */
    private boolean isInStep(int access) {
        Tokens tokens = source.tokens();
        Slope base = scope.slopes().getOrDefault(tokens.at(baseOf(access)), Slope.FLAT);
        Slope index = tokens.is(access, "[") ? Slope.of(source, tokens.inside(access), scope) : Slope.FLAT;
        boolean isRow = tokens.is(tokens.after(access), "[");
        return !base.equals(Slope.OTHER) && (isRow ? index.equals(Slope.FLAT) : !index.equals(Slope.OTHER));
    }

    private boolean isStore(int access) {
        Tokens tokens = source.tokens();
        int next = tokens.is(access, "[") ? tokens.after(access) : access + 2;
        while (tokens.is(next, "[") || tokens.is(next, ".")) {
            next = tokens.is(next, "[") ? tokens.after(next) : next + 2;
        }
        return Keywords.ASSIGNMENTS.contains(tokens.at(next));
    }

    private int baseOf(int access) {
        return source.tokens().is(access, "*") ? access + 1 : access - 1;
    }
}
