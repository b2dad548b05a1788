package org.joffload.plugin.host.lowering;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.joffload.cudafrontend.tokens.Tokens;

/**
 * The tokens of a kernel, and the means to judge them.
 *
 * @param given the words of its signature and template arguments, which name the types of all that it is given
 * @param slowParts each reason for which something has been left scalar, and its first place
 */
record KernelSource(
        Tokens tokens, SourceFacts facts, Set<String> given, Assumptions assumptions, Map<String, String> slowParts) {
    static KernelSource of(Tokens tokens, SourceFacts facts, Set<String> given, Set<Assumption> refuted) {
        return new KernelSource(tokens, facts, given, new Assumptions(tokens, refuted), new LinkedHashMap<>());
    }

    /** For code that only chooses what is faster, and so needs nothing checked. */
    KernelSource forGuesses() {
        return new KernelSource(tokens, facts, given, assumptions.unchecked(), slowParts);
    }

    Expressions expressions() {
        return new Expressions(tokens, facts.names(), assumptions);
    }

    Uses uses() {
        return new Uses(tokens, facts.references());
    }

    void noteScalar(Unsupported cause) {
        slowParts.putIfAbsent(cause.reason(), tokens.placeOf(cause.token()));
    }
}
