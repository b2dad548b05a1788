package org.joffload.plugin.host.lowering;

import static org.joffload.plugin.host.lowering.Kernels.bodyOf;
import static org.joffload.plugin.host.lowering.Kernels.parametersOf;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.joffload.cudafrontend.tokens.Outline.Item;

/**
 * Rewrites kernels to run whole blocks. With full effort it works on a second reading of the source, so that the kernels
 * as they were written, which run when all else fails, stay untouched.
 */
final class Rewriter {
    /** How much of a kernel is rewritten. */
    enum Effort {
        FULL,
        THREAD_LOOPS,
        NONE;

        Effort less() {
            return this == FULL ? THREAD_LOOPS : NONE;
        }
    }

    /**
     * A function that runs a block.
     *
     * @param body its body, with the braces
     * @param mergesBlocks whether it should be given several blocks as one; see {@link BlockMerging}
     */
    record Rewritten(String body, boolean mergesBlocks) {}

    private final Kernels written;
    private final Kernels tuned;
    private final Map<Item, Optional<Rewritten>> withFullEffort = new HashMap<>();

    Rewriter(Kernels written, String text, int start) {
        this.written = written;
        tuned = Kernels.read(Inliner.inline(text, start), start);
    }

    Optional<Rewritten> rewrite(Item definition, Effort effort) {
        return switch (effort) {
            case FULL ->
                withFullEffort.computeIfAbsent(definition, this::tune).or(() -> rewrite(definition, effort.less()));
            case THREAD_LOOPS ->
                BlockFunction.write(
                                written.tokens(), written.facts(), parametersOf(definition), bodyOf(definition), false)
                        .map(body -> new Rewritten(body, false));
            case NONE -> Optional.empty();
        };
    }

    private Optional<Rewritten> tune(Item original) {
        try {
            Unsupported.unless(
                    tuned.definitions().size() == written.definitions().size());
            Item kernel = tuned.definitions().get(written.definitions().indexOf(original));
            KernelSource source = KernelSource.of(tuned.tokens(), tuned.facts());
            Hints.add(source, bodyOf(kernel));
            boolean mergesBlocks = BlockMerging.isWorthwhile(source, parametersOf(kernel), bodyOf(kernel));
            return BlockFunction.write(tuned.tokens(), tuned.facts(), parametersOf(kernel), bodyOf(kernel), true)
                    .map(body -> new Rewritten(body, mergesBlocks));
        } catch (Unsupported e) {
            return Optional.empty();
        }
    }
}
