package org.joffload.plugin.host.lowering;

import org.joffload.cudafrontend.tokens.Tokens;

/** The tokens of a kernel, and the means to judge them. */
record KernelSource(Tokens tokens, SourceFacts facts, Expressions expressions, Uses uses) {
    static KernelSource of(Tokens tokens, SourceFacts facts) {
        return new KernelSource(
                tokens, facts, new Expressions(tokens, facts.names()), new Uses(tokens, facts.references()));
    }
}
