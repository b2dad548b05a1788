package org.joffload.plugin.host.lowering;

import java.util.BitSet;
import java.util.List;
import org.joffload.plugin.common.source.tokens.Outline.Item;
import org.joffload.plugin.common.source.tokens.Tokens;

/** What the rest of a source means for its kernels. */
record SourceFacts(BarrierReach barriers, References references, OuterNames names) {
    static SourceFacts of(Tokens tokens, List<Item> items, BitSet steps) {
        List<Item> users = items.stream()
                .filter(item -> !tokens.inSystemHeader(item.range().to() - 1))
                .toList();
        return new SourceFacts(
                new BarrierReach(tokens, items, steps), new References(tokens, users), new OuterNames(tokens, users));
    }
}
