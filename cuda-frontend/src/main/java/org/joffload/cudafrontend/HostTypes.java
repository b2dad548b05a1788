package org.joffload.cudafrontend;

import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.joffload.cudafrontend.tokens.Range;
import org.joffload.cudafrontend.tokens.Tokens;

/** Libraries' types that device code cannot use, but that may be fields of a struct that it does use. */
final class HostTypes {
    private static final String BIT_VECTOR = "vector<bool>";
    // In 8-byte words, as GCC's library has them on Linux.
    private static final Map<String, Integer> SIZES = Map.ofEntries(
            Map.entry("vector", 3),
            Map.entry(BIT_VECTOR, 5),
            Map.entry("string", 4),
            Map.entry("unique_ptr", 1),
            Map.entry("shared_ptr", 2),
            Map.entry("function", 4),
            Map.entry("list", 3),
            Map.entry("deque", 10),
            Map.entry("map", 6),
            Map.entry("set", 6),
            Map.entry("unordered_map", 7),
            Map.entry("unordered_set", 7),
            Map.entry("mutex", 5),
            Map.entry("timeval", 2),
            Map.entry("timespec", 2),
            Map.entry("mt19937", 625));

    private static final Pattern ONE_WORD = Pattern.compile(
            "(cuda|hip)(Stream|Event|Array|Graph|GraphExec)_t|(cu|hip|roc)\\w+(Handle|Generator|Descriptor)_t|ncclComm_t|FILE"
                    + "|chrono::.*|vector<(?!bool).*>::(const_)?iterator");

    private HostTypes() {}

    static boolean isOne(Tokens tokens, int name) {
        return SIZES.containsKey(tokens.at(name)) && (!tokens.is(name - 1, "::") || tokens.is(name - 2, "std"));
    }

    /** Gives a field or an alias of such a type one of the same size, so that other fields stay where they are. */
    static void replaceIn(Declarations program, Declared field) {
        Tokens tokens = program.tokens();
        Range range = field.range();
        int start = tokens.is(range.from(), "using") ? range.from() + 2 : range.from();
        int first = new Range(start, range.to())
                .indexes()
                .filter(tokens::isName)
                .findFirst()
                .orElse(range.to());
        int name = tokens.is(first, "std") ? first + 2 : first;
        int end = name;
        while (end < range.to() && (end == name || tokens.is(end, "::"))) {
            int part = end == name ? end : end + 1;
            end = tokens.is(part + 1, "<") ? tokens.afterAngles(part + 1, range.to()) : part + 1;
        }
        Optional<String> standIn = end > name
                        && !program.declares(tokens.at(name))
                        && !field.names().contains(name)
                ? standInFor(tokens, new Range(name, end))
                : Optional.empty();
        if (standIn.isPresent()) {
            tokens.remove(new Range(first, end));
            tokens.replace(first, standIn.get());
        }
        if (standIn.isPresent()
                || range.indexes()
                        .anyMatch(i -> i > tokens.find(range, "=")
                                && program.hostDeclarationOf(tokens.at(i)).isPresent())) {
            removeInitialiser(tokens, field);
        }
    }

    private static Optional<String> standInFor(Tokens tokens, Range type) {
        String text = tokens.code(type).replace(" ", "");
        if (text.matches("(cuda|hip)(Error_t|MemcpyKind)|cu\\w+Status_t")) {
            return Optional.of("int");
        }
        if (text.matches("time_t|off_t")) {
            return Optional.of("long");
        }
        if (ONE_WORD.matcher(text).matches()) {
            return Optional.of("::joffload::HostOnly<1>");
        }
        // A deleter of its own makes a unique_ptr larger.
        boolean isPlain = isOne(tokens, type.from()) && !text.matches(".*>::\\w+|unique_ptr<.*,.*");
        if (!isPlain) {
            return Optional.empty();
        }
        Integer words = SIZES.get(text.equals(BIT_VECTOR) ? BIT_VECTOR : tokens.at(type.from()));
        return Optional.of("::joffload::HostOnly<" + words + ">");
    }

    private static void removeInitialiser(Tokens tokens, Declared field) {
        Range range = field.range();
        if (field.role() == Role.ALWAYS && field.names().size() == 1 && tokens.is(range.to() - 1, ";")) {
            tokens.remove(new Range(Math.min(tokens.find(range, "="), tokens.find(range, "{")), range.to() - 1));
        }
    }
}
