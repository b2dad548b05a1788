package org.joffload.javakernels.loops;

import java.util.Set;
import org.joffload.javakernels.analysis.Loop;
import org.joffload.javakernels.analysis.Loops;
import org.joffload.javakernels.ir.Block;
import org.joffload.javakernels.ir.Code;
import org.joffload.javakernels.ir.Effect;
import org.joffload.javakernels.ir.Frame;
import org.joffload.javakernels.ir.Routine;
import org.joffload.javakernels.ir.Statement;
import org.joffload.javakernels.ranges.Condition;
import org.joffload.javakernels.ranges.ConditionWriter;
import org.joffload.javakernels.ranges.Proofs;
import org.joffload.javakernels.ranges.Ranges;
import org.joffload.javakernels.ranges.Scope;

/**
 * Gives a short innermost loop a second version without its checks, and a test before it that chooses. This serves the
 * loops whose bounds an item reads from an array, such as those over the rows of a sparse matrix.
 */
public final class LoopVersioning {
    // In a longer loop, the checks hardly count.
    private static final int MAX_STATEMENTS = 100;
    private static final int MAX_LOOPS = 16;
    // The test would cost more than it saves.
    private static final int MAX_COMPARISONS = 16;

    private LoopVersioning() {}

    public static void run(Routine routine, Code code) {
        Loops.innermostIn(code).stream()
                .filter(loop -> loop.has(Effect.FAULTS) && !loop.has(Effect.SYNCHRONISES))
                .filter(loop -> loop.statements().count() <= MAX_STATEMENTS)
                .limit(MAX_LOOPS)
                .forEach(loop -> version(loop, routine, code));
    }

    private static void version(Loop loop, Routine routine, Code code) {
        Code alone = copyAlone(loop);
        Proofs proofs = Ranges.of(routine, alone, new Scope.Item()).proofs();
        Condition condition = proofs.all();
        if (proofs.checks().isEmpty() || condition.size() > MAX_COMPARISONS) {
            return;
        }
        proofs.removeChecks(alone, _ -> true);
        proofs.markExact(alone, true);
        Block before = new Block(loop.head().frame());
        loop.enterThrough(before, code);
        before.jump(ConditionWriter.test(routine, before.frame(), condition, rejoined(alone), loop.head()));
    }

    /** Copies a loop as code of its own. Each way out goes through a block whose {@link Leave} says where it led. */
    private static Code copyAlone(Loop loop) {
        Frame frame = loop.head().frame();
        Block entry = new Block(frame);
        Block exit = new Block(frame);
        entry.jump(loop.head().copyUntil(block -> !loop.contains(block) && !block.alwaysFaults(), next -> {
            Block leave = new Block(frame);
            leave.add(new Leave(next));
            leave.jump(exit);
            return leave;
        }));
        return new Code(entry, exit);
    }

    private static Block rejoined(Code alone) {
        for (Block block : alone.blocks()) {
            if (!block.statements().isEmpty() && block.statements().getFirst() instanceof Leave(Block next)) {
                block.statements().clear();
                block.jump(next);
            }
        }
        return alone.entry();
    }

    private record Leave(Block next) implements Statement.ForTarget {
        @Override
        public Set<Effect> effects() {
            return Set.of();
        }

        @Override
        public String mnemonic() {
            return "leave";
        }
    }
}
