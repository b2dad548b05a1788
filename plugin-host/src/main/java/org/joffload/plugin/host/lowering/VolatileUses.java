package org.joffload.plugin.host.lowering;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.joffload.cudafrontend.tokens.Keywords;
import org.joffload.cudafrontend.tokens.Outline;
import org.joffload.cudafrontend.tokens.Outline.Item;
import org.joffload.cudafrontend.tokens.Range;
import org.joffload.cudafrontend.tokens.Tokens;

/** Finds the expressions that name volatile memory which threads may share. It goes by how names are declared. */
final class VolatileUses {
    private static final Set<String> AFTER_A_DECLARED_NAME = Set.of("[", "=", ",", ";", ")");
    private static final Set<String> END_OF_DECLARATION = Set.of(";", ")", "{", ">", "");

    private final Tokens tokens;
    private final Set<String> types = new HashSet<>(Set.of("volatile"));
    private final Set<String> outerNames = new HashSet<>();
    private final Set<String> fields = new HashSet<>();
    private final List<Range> uses = new ArrayList<>();

    private VolatileUses(Tokens tokens) {
        this.tokens = tokens;
    }

    static List<Range> in(Tokens tokens, List<Item> items) {
        VolatileUses search = new VolatileUses(tokens);
        items.stream()
                .filter(item -> !tokens.inSystemHeader(item.range().from()))
                .forEach(item -> search.scan(item, false));
        return search.uses;
    }

    private void scan(Item item, boolean isMember) {
        Range range = item.range();
        int brace = tokens.find(range, "{");
        if (item.function().isPresent()) {
            item.function().get().body().ifPresent(body -> scanFunction(range, body));
        } else if (brace < range.to() && tokens.find(range, "=") > brace) {
            // Methods may come before the fields that they use.
            List<Item> members = Outline.membersOf(tokens, tokens.inside(brace));
            members.stream()
                    .sorted(Comparator.comparing(member -> member.function().isPresent()))
                    .forEach(member -> scan(member, true));
        } else {
            declaredIn(range).stream().map(tokens::at).forEach((isMember ? fields : outerNames)::add);
        }
    }

    private void scanFunction(Range function, Range body) {
        Set<Integer> declared = declaredIn(function);
        Set<String> names = new HashSet<>(outerNames);
        declared.stream().map(tokens::at).forEach(names::add);
        for (int i = body.from(); i < body.to(); i++) {
            if (tokens.is(i + 1, "=")
                    && isAuto(i)
                    && mentionsVolatile(new Range(i + 2, tokens.find(new Range(i, body.to()), ";")), names)) {
                names.add(tokens.at(i));
            } else if (tokens.is(i, "(") && isCast(i)) {
                uses.add(new Range(i, Operands.endOf(tokens, tokens.after(i)) + 1));
            } else if (tokens.at(i).endsWith("_cast") && types.contains(tokens.at(i + 2))) {
                uses.add(new Range(i, tokens.after(tokens.afterAngles(i + 1, body.to()))));
            } else if (!declared.contains(i) && isUse(i, names)) {
                uses.add(new Range(Operands.startOf(tokens, i), i + 1));
            }
        }
    }

    private boolean isUse(int name, Set<String> names) {
        boolean isKnown =
                fields.contains(tokens.at(name)) || (names.contains(tokens.at(name)) && !tokens.isMember(name));
        int type = tokens.is(name - 1, "*") || tokens.is(name - 1, "&") ? name - 2 : name - 1;
        boolean isDeclaration = Keywords.PRIMITIVES.contains(tokens.at(type))
                || tokens.isName(name - 1)
                || Keywords.QUALIFIERS.contains(tokens.at(type))
                || (tokens.isName(type) && tokens.is(name + 1, "="));
        return isKnown && !isDeclaration && !tokens.is(name + 1, "(");
    }

    private boolean isAuto(int name) {
        return tokens.is(name - 1, "auto") || (tokens.is(name - 2, "auto") && !tokens.isWord(name - 1));
    }

    private boolean isCast(int opener) {
        return tokens.is(tokens.partner(opener) - 1, "*")
                && tokens.mentionsAny(tokens.inside(opener), types)
                && !tokens.is(opener - 1, "sizeof");
    }

    /** Only a pointer or reference keeps that; an element that is read is a plain value. */
    private boolean mentionsVolatile(Range initialiser, Set<String> names) {
        return tokens.mentionsAny(initialiser, types)
                || initialiser
                        .indexes()
                        .anyMatch(i -> names.contains(tokens.at(i))
                                && (!tokens.is(i + 1, "[")
                                        || tokens.is(i - 1, "&")
                                        || tokens.is(initialiser.from() - 3, "&")));
    }

    /** Returns the volatile variables that some code declares, and notes its volatile types. */
    private Set<Integer> declaredIn(Range code) {
        Set<Integer> declared = new HashSet<>();
        for (int i = code.from(); i < code.to(); i++) {
            if (types.contains(tokens.at(i)) && tokens.is(i - 3, "using")) {
                types.add(tokens.at(i - 2));
            } else if (types.contains(tokens.at(i)) && tokens.is(i - 1, "typedef")) {
                namesAfter(i).forEach(name -> types.add(tokens.at(name)));
            } else if (types.contains(tokens.at(i))) {
                int keyword = i;
                namesAfter(i).stream()
                        .filter(name -> name > keyword && mayBeShared(keyword, name, code))
                        .forEach(declared::add);
            }
        }
        return declared;
    }

    /** A plain local variable is volatile only to hold the optimiser back. */
    private boolean mayBeShared(int keyword, int name, Range code) {
        return tokens.is(code.to() - 1, ";")
                || !tokens.is(keyword, "volatile")
                || tokens.mentionsAny(new Range(keyword - 2, name), Set.of("*", "&", "__shared__"))
                || tokens.is(name + 1, "[");
    }

    /** Returns the names that a declaration declares, from a word among its specifiers. */
    private List<Integer> namesAfter(int keyword) {
        List<Integer> names = new ArrayList<>();
        boolean inInitialiser = false;
        int i = keyword;
        // After a comma, a word before the name starts another parameter.
        while (!END_OF_DECLARATION.contains(tokens.at(i))
                && !(tokens.is(i, ",") && tokens.isWord(i + 1) && !AFTER_A_DECLARED_NAME.contains(tokens.at(i + 2)))) {
            inInitialiser = tokens.is(i, "=") || (inInitialiser && !tokens.is(i, ","));
            if (!inInitialiser && tokens.isName(i) && AFTER_A_DECLARED_NAME.contains(tokens.at(i + 1))) {
                names.add(i);
            }
            i = tokens.is(i, "<") && !inInitialiser
                    ? tokens.afterAngles(i, tokens.all().to())
                    : tokens.after(i);
        }
        return names;
    }
}
