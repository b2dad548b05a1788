package org.joffload.plugin.host.lowering;

import java.util.List;
import org.joffload.cudafrontend.tokens.Range;
import org.joffload.cudafrontend.tokens.Tokens;

/** Any loop in the terms of a {@code for}. A part that it lacks is empty; {@code again} is the test of a {@code do}. */
record LoopParts(Range start, Range condition, Statement body, Range step, Range again) {
    private static final Range NONE = new Range(0, 0);

    static LoopParts of(Tokens tokens, Statement loop) {
        return switch (loop) {
            case Statement.For counted -> {
                List<Range> header = tokens.split(counted.header(), ";");
                Unsupported.unless(header.size() == 3, loop.range().from(), "a loop goes over a range");
                yield new LoopParts(header.get(0), header.get(1), counted.body(), header.get(2), NONE);
            }
            case Statement.While tested -> new LoopParts(NONE, tested.condition(), tested.body(), NONE, NONE);
            case Statement.Do repeated -> new LoopParts(NONE, NONE, repeated.body(), NONE, repeated.condition());
            default -> throw new IllegalArgumentException("not a loop: " + loop);
        };
    }
}
