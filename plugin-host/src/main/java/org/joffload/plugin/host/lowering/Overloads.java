package org.joffload.plugin.host.lowering;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.joffload.cudafrontend.tokens.Keywords;
import org.joffload.cudafrontend.tokens.Outline.Item;
import org.joffload.cudafrontend.tokens.Range;
import org.joffload.cudafrontend.tokens.Tokens;

/**
 * Which of the user's operators may run where the tokens show no call.
 *
 * @param enumsArePlain whether no operator can take an enum
 * @param tellingConst the operators, by their first token, that may act otherwise on a const object
 * @param hasConversion whether any use of an object may run a conversion operator
 */
record Overloads(boolean enumsArePlain, Set<String> tellingConst, boolean hasConversion) {
    private static final Pattern LIBRARY_CLASS =
            Pattern.compile("(u?(char|short|int|long|longlong)|float|double)[1-4]|dim3|(__)?(half|nv_bfloat16)2?");

    static Overloads of(Tokens tokens, List<Item> items, OuterNames names) {
        boolean enumsArePlain = true;
        boolean hasConversion = false;
        Set<String> tellingConst = new HashSet<>();
        for (Item item : items) {
            for (int i = item.range().from(); i < item.range().to(); i++) {
                if (tokens.is(i, ")") && tokens.is(i + 1, "const")) {
                    // A subscript may lead on to any method.
                    tellingConst.addAll(Set.of("[", "->"));
                } else if (tokens.is(i, "operator")) {
                    int opener = tokens.find(
                            new Range(tokens.after(i + 1), item.range().to()), "(");
                    List<Range> parameters = tokens.splitParameters(tokens.inside(opener));
                    boolean isMember = isMember(tokens, item, i);
                    hasConversion |= tokens.isWord(i + 1);
                    enumsArePlain &= isMember || parameters.stream().noneMatch(each -> mayBeEnum(tokens, each, names));
                    boolean mayChangeIt = isMember
                            ? !tokens.is(tokens.after(opener), "const") || tokens.mentions(item.range(), "mutable")
                            : parameters.stream().anyMatch(each -> isChangeable(tokens, each));
                    if (mayChangeIt) {
                        tellingConst.add(tokens.at(i + 1));
                    }
                }
            }
        }
        // These count as changes anyway.
        tellingConst.removeAll(Keywords.ASSIGNMENTS);
        tellingConst.remove("(");
        return new Overloads(enumsArePlain, tellingConst, hasConversion);
    }

    /** Returns whether an object that is used so might not do the same if it were const. */
    boolean mayTellConst(Tokens tokens, Range use) {
        return hasConversion
                || tellingConst.contains(tokens.at(use.to()))
                || (tellingConst.contains(tokens.at(use.from() - 1)) && !tokens.is(use.from() - 1, "["));
    }

    private static boolean isMember(Tokens tokens, Item item, int keyword) {
        int start = keyword;
        while (start > item.range().from() && !Set.of(";", "{", "}").contains(tokens.at(start - 1))) {
            start--;
        }
        return tokens.is(keyword - 1, "::")
                || (start > item.range().from() && !tokens.mentions(new Range(start, keyword), "friend"));
    }

    private static boolean mayBeEnum(Tokens tokens, Range parameter, OuterNames names) {
        int type = parameter.from() + (tokens.is(parameter.from(), "const") ? 1 : 0);
        String name = tokens.at(type);
        boolean isKnown = Keywords.PRIMITIVES.contains(name)
                || names.isClass(name)
                || LIBRARY_CLASS.matcher(name).matches();
        return !isKnown || tokens.mentions(parameter, "::");
    }

    private static boolean isChangeable(Tokens tokens, Range parameter) {
        return tokens.mentionsAny(parameter, Set.of("&", "&&")) && !tokens.mentions(parameter, "const");
    }
}
