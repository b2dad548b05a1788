package org.joffload.plugin.host.arithmetic;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.joffload.cudafrontend.tokens.Range;

/** A conversion or a shift, and the ways to rewrite it that the compiler has not turned down, best first. */
final class Site {
    private final Range range;
    private final Deque<Wrap> ways;
    private List<Wrap> questions;
    private boolean hasCompiled;

    Site(Range range, List<Wrap> ways) {
        this(range, List.of(), ways);
    }

    /** The questions come before any way. They only serve to get better warnings, and are in no code that runs. */
    Site(Range range, List<Wrap> questions, List<Wrap> ways) {
        this.range = range;
        this.questions = questions;
        this.ways = new ArrayDeque<>(ways);
    }

    List<Wrap> wraps() {
        return isAsking() ? questions : ways.stream().limit(1).toList();
    }

    boolean isAsking() {
        return !questions.isEmpty();
    }

    /** Returns whether there was anything to give up. */
    boolean stepBack() {
        hasCompiled = false;
        if (isAsking()) {
            questions = List.of();
            return true;
        }
        return ways.poll() != null;
    }

    void abandon() {
        questions = List.of();
        ways.clear();
    }

    void markCompiled() {
        hasCompiled = true;
    }

    boolean mayCauseErrors() {
        return !hasCompiled && !wraps().isEmpty();
    }

    int length() {
        return range.to() - range.from();
    }

    int distanceTo(int token) {
        return Math.max(0, Math.max(range.from() - token, token - range.to() + 1));
    }
}
