package org.joffload.plugin.host.lowering;

import static java.util.stream.Collectors.joining;

import org.joffload.cudafrontend.tokens.Range;
import org.joffload.cudafrontend.tokens.Tokens;

/**
 * Something that the rewriting takes to be true of a name or expression, and that only the compiler can know.
 *
 * @param spelling the code that it is about. If it fails in one place of a kernel, it is made in no other
 */
record Assumption(Kind kind, String spelling) {
    /** The conditions are in {@code assumptions.h}. */
    enum Kind {
        NUMBER_TYPE,
        INTEGER_TYPE,
        /** A type that has only built-in operators and conversions. */
        PLAIN_TYPE,
        /** A value of such a type, which lies in a variable that the rewriting keeps track of. */
        PLAIN_VALUE,
        /** A value of such a type, which nothing can change. */
        CONSTANT,
        INTEGER_VALUE,
        /** A divisor that cannot trap. */
        SAFE_DIVISOR,
        /** A value that has no methods or operators which could tell whether it is const. */
        NO_OBJECT,
        /** A variable that can be moved to an array and back. */
        KEEPABLE;

        boolean isOfAType() {
            return this == NUMBER_TYPE || this == INTEGER_TYPE || this == PLAIN_TYPE;
        }
    }

    /**
     * An assumption where it is made.
     *
     * @param range the type or the expression
     */
    record Use(Kind kind, Range range) {
        Assumption in(Tokens tokens) {
            return new Assumption(kind, textOf(tokens, range));
        }

        /** Returns C++ that is true at that place if the assumption holds. */
        String condition(Tokens tokens, boolean enumsArePlain) {
            String text = textOf(tokens, range);
            String enums = ", " + enumsArePlain + ">";
            String isPlain = "::joffload::kIsPlain<decltype(" + text + ")" + enums;
            return switch (kind) {
                case NUMBER_TYPE -> "::joffload::kIsNumber<" + text + enums;
                case INTEGER_TYPE -> "::joffload::kIsInteger<" + text + enums;
                case PLAIN_TYPE -> "::joffload::kIsPlain<" + text + enums;
                case PLAIN_VALUE -> isPlain + noOwnerIsAReference(tokens);
                case CONSTANT ->
                    isPlain + noOwnerIsAReference(tokens) + " && ::joffload::kIsConstant<decltype((" + text + "))>";
                case INTEGER_VALUE -> "::std::is_integral_v<decltype(+(" + text + "))>";
                case SAFE_DIVISOR -> "::std::is_floating_point_v<decltype(+(" + text + "))> || 0 < (" + text + ")";
                case NO_OBJECT -> "::joffload::kHasNoMethods<decltype(" + text + ")>";
                case KEEPABLE -> "::joffload::kCanKeep<decltype(" + text + ")>";
            };
        }

        /** In {@code a.b.c}, a reference {@code a.b} would lead to memory that may change. */
        private String noOwnerIsAReference(Tokens tokens) {
            return range.indexes()
                    .filter(i -> tokens.is(i, "."))
                    .mapToObj(dot -> " && !::std::is_reference_v<decltype("
                            + textOf(tokens, new Range(range.from(), dot)) + ")>")
                    .collect(joining());
        }

        private static String textOf(Tokens tokens, Range range) {
            return range.indexes().mapToObj(tokens::at).collect(joining(" "));
        }
    }
}
