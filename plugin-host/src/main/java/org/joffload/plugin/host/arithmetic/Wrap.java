package org.joffload.plugin.host.arithmetic;

import java.util.List;
import java.util.Set;
import org.joffload.cudafrontend.tokens.Keywords;
import org.joffload.cudafrontend.tokens.Range;
import org.joffload.cudafrontend.tokens.Tokens;

/** Text that goes around some tokens, to put a tag of {@code arithmetic.h} beside them. It has no line break. */
record Wrap(Range range, String before, String after) {
    private static final String NAMESPACE = " ::joffload::arithmetic::";

    static Wrap convertedTo(String type, Range operand) {
        return afterComma("To<" + type + ">", operand);
    }

    static List<Wrap> convertedToWanted(Range operand) {
        return List.of(afterComma("ToWanted<>", operand), afterComma("ToWanted<true>", operand));
    }

    static Wrap readFirst(Range operand) {
        return afterComma("effect", operand);
    }

    static Wrap placed(Range operand) {
        return afterComma("Placed", operand);
    }

    /** Unless shifts are overloaded, one by 0 comes first, which promotes an enum or a bit-field as C++ does. */
    static Wrap shift(int operator, boolean isOverloaded) {
        String tag = isOverloaded ? "<<" + NAMESPACE + "Shift<true>() " : "<< 0 <<" + NAMESPACE + "Shift<>() ";
        return new Wrap(new Range(operator, operator + 1), tag, "");
    }

    /** Returns the ways to do a compound assignment. The second is for a bit-field, and names it twice. */
    static List<Wrap> update(Tokens tokens, Range target) {
        Wrap byReference = afterComma("Update", target);
        if (tokens.mentionsAny(target, Keywords.ASSIGNMENTS) || hasCall(tokens, target)) {
            return List.of(byReference);
        }
        String copy = "=" + NAMESPACE + "copyOf(" + tokens.code(target) + ") ";
        return List.of(byReference, new Wrap(new Range(target.to(), target.to() + 1), copy, ""));
    }

    private static boolean hasCall(Tokens tokens, Range range) {
        return range.indexes()
                .skip(1)
                .filter(i -> tokens.is(i, "("))
                .anyMatch(
                        i -> tokens.isName(i - 1) || Set.of(")", "]", ">", ">>").contains(tokens.at(i - 1)));
    }

    private static Wrap afterComma(String tag, Range operand) {
        return new Wrap(operand, "(" + NAMESPACE + tag + "(), (", "))");
    }
}
