package org.joffload.plugin.host.lowering;

import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.joffload.cudafrontend.tokens.Outline;
import org.joffload.cudafrontend.tokens.Outline.Item;
import org.joffload.cudafrontend.tokens.Outline.Signature;
import org.joffload.cudafrontend.tokens.Range;
import org.joffload.cudafrontend.tokens.Tokens;

/**
 * Copies into kernels the device functions whose loops, barriers or use of {@code threadIdx} the rewriting must see. The
 * compiler inlines all others. A call that is not plain enough stays a call.
 */
final class Inliner {
    private static final int DEEPEST_CALL = 3;
    private static final int MOST_TOKENS_FOR_A_KERNEL = 2000;
    private static final Set<String> WORTH_SEEING = Set.of("for", "while", "__syncthreads", "threadIdx");
    // Around a call, these could skip it, or put something before it.
    private static final Set<String> ORDERING = Set.of(
            "&&",
            "||",
            "and",
            "or",
            "?",
            ",",
            "{",
            "++",
            "--",
            "sizeof",
            "decltype",
            "static",
            "constexpr",
            "noexcept");

    private final Tokens tokens;
    private final List<Item> items;
    private final KernelSource source;
    private final Reach worthSeeing;
    private final int depth;
    private int tokensLeft;
    private boolean hasInlined;

    private Inliner(Tokens tokens, List<Item> items, Reach worthSeeing, int depth) {
        this.tokens = tokens;
        this.items = items;
        this.worthSeeing = worthSeeing;
        this.depth = depth;
        source = KernelSource.of(tokens, SourceFacts.of(tokens, items, new BitSet()));
    }

    /** Takes a source, and the offset at which the user's part of it starts. */
    static String inline(String text, int start) {
        String inlined = text;
        for (int depth = 0; depth < DEEPEST_CALL; depth++) {
            Tokens tokens = new Tokens(inlined, start);
            List<Item> items = Outline.of(tokens);
            Reach worthSeeing = new Reach(tokens, items, WORTH_SEEING, new BitSet());
            List<Item> callers = items.stream()
                    .filter(item -> Kernels.isDefinition(tokens, item))
                    .filter(kernel ->
                            Kernels.bodyOf(kernel).indexes().anyMatch(i -> mayBeWorthwhileCall(tokens, i, worthSeeing)))
                    .toList();
            if (callers.isEmpty()) {
                break;
            }
            Inliner inliner = new Inliner(tokens, items, worthSeeing, depth);
            callers.forEach(inliner::inlineInto);
            if (!inliner.hasInlined) {
                break;
            }
            inlined = tokens.rewrite(Map.of());
        }
        return inlined;
    }

    private void inlineInto(Item kernel) {
        Range body = Kernels.bodyOf(kernel);
        tokensLeft = MOST_TOKENS_FOR_A_KERNEL;
        try {
            Unsupported.unless(!tokens.mentions(body, "using"));
            List<Statement> statements = Statement.parseAll(tokens, body);
            Set<String> hidden = new HashSet<>(Helper.namesDeclaredIn(
                    source, Local.parametersOf(source, Kernels.parametersOf(kernel)), statements));
            // The template's parameters.
            Kernels.headOf(kernel)
                    .indexes()
                    .filter(i -> Set.of(",", ">", "=").contains(tokens.at(i + 1)))
                    .forEach(i -> hidden.add(tokens.at(i)));
            statements.forEach(statement -> visit(statement, true, kernel, hidden));
        } catch (Unsupported e) {
            // The kernel keeps its calls.
        }
    }

    private void visit(Statement statement, boolean isInBlock, Item kernel, Set<String> hidden) {
        if (statement instanceof Statement.Simple) {
            Range range = statement.range();
            range.indexes()
                    .filter(i -> isCallThatCanGoFirst(i, range) && !hidden.contains(tokens.at(i)))
                    .mapToObj(i -> soleDefinition(tokens.at(i), kernel)
                            .flatMap(helper -> withCallInlined(range, i, helper, kernel, hidden)))
                    .flatMap(Optional::stream)
                    .findFirst()
                    .ifPresent(code -> {
                        tokens.remove(range);
                        tokens.replace(range.from(), isInBlock ? code : "{ " + code + " }");
                        hasInlined = true;
                    });
        }
        statement.parts().forEach(part -> visit(part, statement instanceof Statement.Block, kernel, hidden));
    }

    private static boolean mayBeWorthwhileCall(Tokens tokens, int name, Reach worthSeeing) {
        return tokens.is(name + 1, "(")
                && !WORTH_SEEING.contains(tokens.at(name))
                && !tokens.isMember(name)
                && worthSeeing.isNamedIn(new Range(name, name + 1));
    }

    private boolean isCallThatCanGoFirst(int name, Range statement) {
        return mayBeWorthwhileCall(tokens, name, worthSeeing)
                && (!tokens.isWord(name - 1) || name == statement.from())
                && !tokens.mentionsAny(new Range(statement.from(), name), ORDERING)
                && !tokens.mentionsAny(new Range(tokens.after(name + 1), statement.to()), ORDERING);
    }

    /** There must be no overload, here or in another namespace. */
    private Optional<Item> soleDefinition(String name, Item kernel) {
        List<Item> namesakes =
                items.stream().filter(item -> nameOf(item).equals(name)).toList();
        return Optional.of(namesakes)
                .filter(all -> all.size() == 1)
                .map(List::getFirst)
                .filter(item -> item.function().flatMap(Signature::body).isPresent()
                        && !tokens.inSystemHeader(item.range().to() - 1)
                        && item.namespace().equals(kernel.namespace())
                        && item.range().to() <= kernel.range().from());
    }

    private Optional<String> withCallInlined(
            Range statement, int name, Item definition, Item kernel, Set<String> hidden) {
        try {
            Helper helper = new Helper(source, definition, "joffload_" + depth + "_" + name + "_");
            Set<String> outerNames = helper.outerNames();
            int size = definition.range().to() - definition.range().from();
            Unsupported.unless(size <= tokensLeft
                    && hidden.stream().noneMatch(outerNames::contains)
                    && itemsBetween(definition, kernel).stream().noneMatch(item -> outerNames.contains(nameOf(item)))
                    && !(tokens.mentions(definition.range(), "__shared__") && hasOtherCalls(name, definition, kernel)));
            Range arguments = tokens.inside(name + 1);
            String code = helper.statementsFor(arguments.isEmpty() ? List.of() : tokens.split(arguments, ","));
            tokensLeft -= size;
            return Optional.of(code + " " + tokens.code(new Range(statement.from(), name)) + " " + helper.result() + " "
                    + tokens.code(new Range(arguments.to() + 1, statement.to())));
        } catch (Unsupported e) {
            return Optional.empty();
        }
    }

    private List<Item> itemsBetween(Item first, Item last) {
        return items.subList(items.indexOf(first) + 1, items.indexOf(last));
    }

    /** All of a kernel's calls must share the function's shared memory. */
    private boolean hasOtherCalls(int call, Item definition, Item kernel) {
        return items.stream()
                .filter(item -> item.equals(kernel) || !(item.equals(definition) || Kernels.isDefinition(tokens, item)))
                .flatMapToInt(item -> source.uses().of(tokens.at(call), item.range()))
                .anyMatch(i -> i != call);
    }

    private String nameOf(Item item) {
        return item.function()
                .map(function -> tokens.at(function.name().to() - 1))
                .orElse("");
    }
}
