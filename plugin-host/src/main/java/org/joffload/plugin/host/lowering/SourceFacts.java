package org.joffload.plugin.host.lowering;

import java.util.List;
import org.joffload.plugin.host.lowering.Outline.Item;

/** What the rest of a source means for its kernels. */
record SourceFacts(BarrierReach barriers, References references, OuterNames names) {
    static SourceFacts of(Tokens tokens, List<Item> items) {
        List<Item> users = items.stream()
                .filter(item -> !tokens.inSystemHeader(item.range().to() - 1))
                .toList();
        return new SourceFacts(
                new BarrierReach(tokens, users), new References(tokens, users), new OuterNames(tokens, users));
    }
}
