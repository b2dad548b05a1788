package org.joffload.plugin.host.arithmetic;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.joffload.cudafrontend.tokens.Range;
import org.joffload.cudafrontend.tokens.Tokens;
import org.joffload.plugin.host.arithmetic.Diagnostics.Conversion;

/**
 * The conversions from a float to an integer that have no cast. Only the compiler can find them, and it checks each
 * rewriting too: if the warning stays, the tag was on the wrong operand, and is taken away.
 */
final class ImplicitConversions {
    private final Syntax syntax;
    private final Tokens tokens;
    private final ReportedRanges ranges;
    private final Map<Range, Site> sites = new LinkedHashMap<>();
    private final Set<Range> asked = new HashSet<>();

    ImplicitConversions(Syntax syntax) {
        this.syntax = syntax;
        tokens = syntax.tokens();
        ranges = new ReportedRanges(syntax);
    }

    Collection<Site> sites() {
        return sites.values();
    }

    /** Rewrites new ones, and tries the next way for those that are still there. Returns whether anything changed. */
    boolean learn(List<Conversion> reported) {
        Map<Range, Conversion> found = new LinkedHashMap<>();
        reported.forEach(conversion -> found.put(ranges.corrected(conversion.range()), conversion));
        found.keySet().removeIf(Range::isEmpty);
        List<Site> answered = sites.entrySet().stream()
                .filter(each -> each.getValue().isAsking() && !found.containsKey(each.getKey()))
                .map(Map.Entry::getValue)
                .toList();
        answered.forEach(Site::abandon);
        // GCC reports a default argument at each call too, as if the call's result were converted.
        if (found.keySet().stream().anyMatch(range -> isDefaultArgument(range) && !sites.containsKey(range))) {
            found.keySet().removeIf(range -> !isDefaultArgument(range) && tokens.is(range.to() - 1, ")"));
        }
        boolean changed = !answered.isEmpty();
        for (Map.Entry<Range, Conversion> each : found.entrySet()) {
            Site known = sites.putIfAbsent(each.getKey(), siteOf(each.getKey(), each.getValue()));
            changed |= known == null || known.stepBack();
        }
        return changed;
    }

    private boolean isDefaultArgument(Range range) {
        return tokens.is(range.from() - 1, "=") && syntax.isInList(range.from());
    }

    private Site siteOf(Range range, Conversion conversion) {
        List<Range> parts =
                conversion.isExact() || asked.contains(range) ? List.of() : ranges.partsThatMayBeMeant(range);
        asked.addAll(parts);
        List<Wrap> questions = parts.stream().map(Wrap::placed).toList();
        if (!ranges.isExpression(range)) {
            return new Site(range, questions, List.of());
        }
        List<Wrap> ways = new ArrayList<>();
        int update = ranges.operatorOfUpdate(range);
        if (update < range.to()) {
            ways.addAll(Wrap.update(tokens, new Range(range.from(), update)));
        }
        ways.addAll(
                syntax.isInTemplate(range.from())
                        ? forAnyInstance(range)
                        : List.of(Wrap.convertedTo(conversion.integer(), range)));
        return new Site(range, questions, ways);
    }

    /** Another instance may convert to another type, or not at all, so the reported type will not do. */
    private List<Wrap> forAnyInstance(Range range) {
        List<Wrap> ways = new ArrayList<>();
        int before = range.from() - 1;
        if (tokens.is(before, "=") && syntax.endOfClause(range.from()) == range.to()) {
            ways.add(convertedLike(targetOf(before), range));
        }
        ways.addAll(Wrap.convertedToWanted(range));
        if (tokens.isName(before - 1) && tokens.partner(before) == range.to()) {
            ways.add(convertedLike(new Range(before - 1, before), range));
        }
        return ways;
    }

    private Range targetOf(int equals) {
        boolean endsInPlainName = tokens.isName(equals - 1) && !tokens.isMember(equals - 1);
        int start = syntax.startOfTarget(equals);
        boolean mayDeclare = endsInPlainName && (tokens.isWord(start) || tokens.is(start, "::"));
        return new Range(mayDeclare ? equals - 1 : start, equals);
    }

    private Wrap convertedLike(Range target, Range operand) {
        return Wrap.convertedTo("decltype(" + tokens.code(target) + ")", operand);
    }
}
