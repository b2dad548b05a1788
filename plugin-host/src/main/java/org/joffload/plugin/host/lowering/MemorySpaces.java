package org.joffload.plugin.host.lowering;

import static java.util.stream.Collectors.toSet;

import java.util.List;
import java.util.Set;
import org.joffload.plugin.host.lowering.Outline.Item;

/** Replaces CUDA's keywords for memory and execution spaces by plain C++. */
final class MemorySpaces {
    private static final Set<String> DROPPED = Set.of("__global__", "__device__", "__constant__");

    private MemorySpaces() {}

    static void lower(Tokens tokens, List<Item> items) {
        Set<Integer> startsOfItems =
                items.stream().map(item -> item.range().from()).collect(toSet());
        for (int i = 0; i < tokens.all().to(); i++) {
            if (DROPPED.contains(tokens.at(i))) {
                // Spaces keep the columns of diagnostics.
                tokens.replace(i, " ".repeat(tokens.at(i).length()));
            } else if (tokens.is(i, "__shared__")) {
                Range declaration = declarationAround(tokens, i);
                if (tokens.mentions(declaration, "extern")) {
                    lowerDynamic(tokens, declaration, startsOfItems.contains(declaration.from()));
                } else {
                    // One CPU thread runs one block at a time.
                    tokens.replace(i, "thread_local");
                }
            }
        }
    }

    private static Range declarationAround(Tokens tokens, int keyword) {
        int from = keyword;
        while (from > 0 && !Set.of(";", "{", "}").contains(tokens.at(from - 1))) {
            from--;
        }
        return new Range(from, tokens.find(new Range(keyword, tokens.all().to()), ";"));
    }

    /** {@code extern __shared__ T a[];} becomes a reference to the block's memory. */
    private static void lowerDynamic(Tokens tokens, Range declaration, boolean atNamespaceScope) {
        for (int i = declaration.from(); i < declaration.to(); i = tokens.after(i)) {
            if (tokens.is(i, "extern")) {
                tokens.replace(i, atNamespaceScope ? "static" : "");
            } else if (tokens.is(i, "__shared__")) {
                tokens.replace(i, atNamespaceScope ? "thread_local" : "");
            } else if (tokens.isName(i) && tokens.is(i + 1, "[")) {
                String name = tokens.at(i);
                int end = tokens.find(new Range(i, declaration.to()), ",");
                tokens.replace(i, "(&" + name + ")");
                tokens.replace(
                        end,
                        " = *static_cast<::std::remove_reference_t<decltype(" + name
                                + ")>*>(::joffload::dynamicShared())" + tokens.at(end));
            }
        }
    }
}
