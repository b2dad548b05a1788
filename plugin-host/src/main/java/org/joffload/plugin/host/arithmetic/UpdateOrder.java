package org.joffload.plugin.host.arithmetic;

import java.util.List;
import java.util.Set;
import org.joffload.cudafrontend.tokens.Keywords;
import org.joffload.cudafrontend.tokens.Range;
import org.joffload.cudafrontend.tokens.Tokens;

/**
 * Finds the likes of {@code a[next(&x)] += x}. C++17 and nvcc read the right side first. GCC does so only if that side has
 * an effect, so it is given one that does nothing.
 */
final class UpdateOrder {
    private static final Set<String> UPDATES = Set.of("+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>=");

    private UpdateOrder() {}

    static List<Site> in(Syntax syntax) {
        Tokens tokens = syntax.tokens();
        return syntax.usersTokens()
                .filter(i -> UPDATES.contains(tokens.at(i)) && !tokens.is(i - 1, "operator") && !tokens.is(i + 1, "{"))
                .filter(i -> mayHaveEffects(tokens, new Range(syntax.startOfTarget(i), i)))
                .mapToObj(i -> new Range(i + 1, syntax.endOfClause(i + 1)))
                .filter(value -> !value.isEmpty()
                        && tokens.hasOutsideBrackets(value, ":") == tokens.hasOutsideBrackets(value, "?"))
                .map(value -> new Site(value, List.of(Wrap.readFirst(value))))
                .toList();
    }

    private static boolean mayHaveEffects(Tokens tokens, Range target) {
        return tokens.mentionsAny(target, Keywords.ASSIGNMENTS)
                || target.indexes().anyMatch(i -> tokens.isName(i) && tokens.is(i + 1, "("));
    }
}
