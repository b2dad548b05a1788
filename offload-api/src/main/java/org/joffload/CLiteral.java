package org.joffload;

/** Spells a Java value so that CUDA C++ and OpenCL C read the same type and value. */
final class CLiteral {
    private CLiteral() {}

    static String of(String macro, Object value) {
        return switch (value) {
            case Boolean flag -> flag ? "1" : "0";
            case Character character -> Integer.toString(character);
            case Byte number -> integer(number, Integer.MIN_VALUE, "");
            case Short number -> integer(number, Integer.MIN_VALUE, "");
            case Integer number -> integer(number, Integer.MIN_VALUE, "");
            // Not LL: OpenCL C has no long long.
            case Long number -> integer(number, Long.MIN_VALUE, "L");
            case Float number -> floating(number, number.toString(), "f");
            case Double number -> floating(number, number.toString(), "");
            case CharSequence text -> oneLine(macro, text.toString());
            default ->
                throw new IllegalArgumentException("macro " + macro + ": got "
                        + value.getClass().getSimpleName() + "; pass a primitive number, a boolean or text");
        };
    }

    private static String integer(long value, long minimum, String suffix) {
        // C has no negative literals, and the minimum's magnitude would make the type wider.
        if (value == minimum) {
            return "(" + (value + 1) + suffix + " - 1)";
        }
        return parenthesiseNegative(value + suffix);
    }

    private static String floating(double value, String digits, String suffix) {
        if (Double.isFinite(value)) {
            return parenthesiseNegative(digits + suffix);
        }
        double numerator = Double.isNaN(value) ? 0 : Math.signum(value);
        return "(" + numerator + suffix + " / 0.0" + suffix + ")";
    }

    private static String parenthesiseNegative(String literal) {
        return literal.startsWith("-") ? "(" + literal + ")" : literal;
    }

    private static String oneLine(String macro, String text) {
        if (text.contains("\n") || text.contains("\r") || text.stripTrailing().endsWith("\\")) {
            throw new IllegalArgumentException("macro " + macro + ": the text must be one line; use header() for more");
        }
        return text;
    }
}
