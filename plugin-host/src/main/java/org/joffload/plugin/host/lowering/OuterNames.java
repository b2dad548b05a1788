package org.joffload.plugin.host.lowering;

import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.joffload.cudafrontend.tokens.Declaration;
import org.joffload.cudafrontend.tokens.Keywords;
import org.joffload.cudafrontend.tokens.Outline.Item;
import org.joffload.cudafrontend.tokens.Range;
import org.joffload.cudafrontend.tokens.Tokens;

/** What the names that are declared outside the kernels stand for. A name that means two things counts as the less sure one. */
final class OuterNames {
    private static final Pattern INTEGER_TYPE = Pattern.compile("size_t|ptrdiff_t|uint|ushort|ulong|u?int\\d+_t");
    private static final Set<String> NOT_OF_THE_TYPE = Set.of("const", "std", "::", "enum");

    private final Tokens tokens;
    private final Set<String> numberTypes = new HashSet<>();
    private final Set<String> notIntegers = new HashSet<>(Set.of("float", "double", "bool"));
    private final Set<String> functions = new HashSet<>();
    private final Set<String> variables = new HashSet<>();
    private final Set<String> declared = new HashSet<>();
    private final Set<String> classes = new HashSet<>();
    private final Set<String> otherAliases = new HashSet<>();
    private final Set<String> pureFunctions = new HashSet<>(Set.of("min", "max", "abs"));
    private final Set<String> setByHost = new HashSet<>();

    OuterNames(Tokens tokens, List<Item> items) {
        this.tokens = tokens;
        items.stream()
                .filter(item ->
                        item.function().isEmpty() && tokens.is(item.range().to() - 1, ";"))
                .forEach(this::note);
        items.forEach(this::noteFunctionsAndClasses);
        pureFunctions.removeAll(functions);
    }

    /** Returns whether it may change while a kernel runs. */
    boolean mayChange(String name) {
        return variables.contains(name);
    }

    /** Returns whether it names a function of the library that only computes, and that the user has not overloaded. */
    boolean isPureFunction(String name) {
        return pureFunctions.contains(name);
    }

    /** Returns whether the user has a class, or an alias of anything but a number, with that name. */
    boolean isOtherType(String name) {
        return isClass(name) || otherAliases.contains(name);
    }

    boolean isClass(String name) {
        return classes.contains(name);
    }

    /** Returns whether a variable or constant has that name. */
    boolean isDeclared(String name) {
        return declared.contains(name);
    }

    boolean isFunction(String name) {
        return functions.contains(name);
    }

    boolean isSetByHost(String name) {
        return setByHost.contains(name);
    }

    boolean isNumberType(String word) {
        return Keywords.PRIMITIVES.contains(word)
                || ((numberTypes.contains(word) || INTEGER_TYPE.matcher(word).matches()) && !isOtherType(word));
    }

    /** Returns whether the specifiers can only mean a number. */
    boolean isNumber(Range specifiers) {
        return specifiers
                .indexes()
                .mapToObj(tokens::at)
                .allMatch(word -> (isNumberType(word) && !word.equals("auto"))
                        || NOT_OF_THE_TYPE.contains(word)
                        || Keywords.STORAGE.contains(word));
    }

    boolean isInteger(Range specifiers) {
        return isNumber(specifiers) && !tokens.mentionsAny(specifiers, notIntegers);
    }

    private void noteFunctionsAndClasses(Item item) {
        item.function().ifPresent(function -> functions.add(tokens.code(function.name())));
        for (int i = item.range().from(); i < item.range().to(); i++) {
            if (tokens.is(i, "friend")) {
                functions.add(tokens.at(tokens.find(new Range(i, item.range().to()), "(") - 1));
            } else if (Set.of("struct", "class", "union").contains(tokens.at(i))
                    && !Set.of("enum", "<", ",").contains(tokens.at(i - 1))) {
                boolean hasAttribute = Keywords.ATTRIBUTES.contains(tokens.at(i + 1));
                classes.add(tokens.at(hasAttribute ? tokens.after(i + 2) : i + 1));
            }
        }
    }

    private void noteNumberType(String name, Range meaning) {
        numberTypes.add(name);
        if (!isInteger(meaning)) {
            notIntegers.add(name);
        }
    }

    private void note(Item item) {
        Range range = new Range(item.range().from(), item.range().to() - 1);
        int first = range.from();
        if (tokens.is(first, "enum")) {
            noteNumberType(tokens.at(tokens.isName(first + 1) ? first + 1 : first + 2), range);
        }
        if (tokens.is(first, "using")) {
            if (tokens.is(first + 2, "=") && isNumber(new Range(first + 3, range.to()))) {
                noteNumberType(tokens.at(first + 1), new Range(first + 3, range.to()));
            } else if (tokens.is(first + 2, "=")) {
                otherAliases.add(tokens.at(first + 1));
            }
            return;
        }
        Optional<Declaration> declaration = Declaration.parse(tokens, range);
        if (declaration.isPresent()) {
            declaration
                    .get()
                    .variables()
                    .forEach(variable -> note(declaration.get().specifiers(), variable));
        } else if (!Keywords.TYPE_INTRODUCERS.contains(tokens.at(first)) || tokens.mentions(range, "static")) {
            // It is not understood, so any name in it may be a variable.
            range.indexes().filter(tokens::isName).forEach(i -> variables.add(tokens.at(i)));
        }
    }

    private void note(Range specifiers, Declaration.Variable variable) {
        String name = tokens.at(variable.name());
        boolean isPointer = !variable.pointers().isEmpty();
        if (tokens.mentions(specifiers, "typedef")) {
            if (isNumber(specifiers) && !isPointer && variable.suffix().isEmpty()) {
                noteNumberType(name, specifiers);
            } else {
                otherAliases.add(name);
            }
            return;
        }
        if (tokens.mentions(specifiers, "__constant__")) {
            setByHost.add(name);
        } else if (!tokens.mentions(specifiers, "constexpr") && (isPointer || !tokens.mentions(specifiers, "const"))) {
            variables.add(name);
        }
        pureFunctions.remove(name);
        declared.add(name);
    }
}
