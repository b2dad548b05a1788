package org.joffload.plugin.host.lowering;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What a thread loop must set up before it can run statements at some point of a kernel: the variables in scope, and
 * the guards that a thread has passed to get there.
 */
final class ThreadScope {
    /** The thread's number within its block, in generated code. */
    static final String THREAD = "joffload_thread";

    private static final String LAMBDA = "[&](int " + THREAD + ") __attribute__((always_inline))";

    private enum Kind {
        DECLARATION,
        LOOP_LOCAL_VARIABLE,
        GUARD
    }

    private record Step(String code, Kind kind) {}

    private final List<Step> steps = new ArrayList<>();
    private final Map<String, Variance> variables = new HashMap<>();
    private final Set<String> mentioned = new HashSet<>();
    private final Set<String> threadXNames = new HashSet<>(Set.of("threadIdx . x"));

    ThreadScope nested() {
        ThreadScope inner = new ThreadScope();
        inner.steps.addAll(steps);
        inner.variables.putAll(variables);
        inner.mentioned.addAll(mentioned);
        inner.threadXNames.addAll(threadXNames);
        return inner;
    }

    /** Returns the code that stands for {@code threadIdx.x}: itself, and constants that were set to it. */
    Set<String> threadXNames() {
        return threadXNames;
    }

    Map<String, Variance> variables() {
        return variables;
    }

    /** Returns whether declaring the name now would change the meaning of the steps, which are repeated. */
    boolean isTaken(String name) {
        return variables.containsKey(name) || mentioned.contains(name);
    }

    void addDeclaration(String code) {
        add(new Step(code, Kind.DECLARATION));
    }

    /** Declares a variable that may change. Each loop starts it afresh, so a thread may run only one more. */
    void addLoopLocalVariable(String code) {
        add(new Step(code, Kind.LOOP_LOCAL_VARIABLE));
    }

    boolean hasLoopLocalVariable() {
        return steps.stream().anyMatch(step -> step.kind() == Kind.LOOP_LOCAL_VARIABLE);
    }

    /** Later code runs only for the threads that meet the condition. */
    void addGuard(String condition) {
        add(new Step("if (!(" + condition + ")) return false;", Kind.GUARD));
    }

    boolean hasGuard() {
        return steps.stream().anyMatch(step -> step.kind() == Kind.GUARD);
    }

    /** Returns a loop that runs the statements for each thread that gets here. */
    String loop(String statements) {
        return "::joffload::forEachThread(" + (hasGuard() ? test() + ", " : "") + lambda(statements) + ");";
    }

    /** Returns a lambda that runs the statements for one thread. */
    String lambda(String statements) {
        String declarations = steps.stream()
                .filter(step -> step.kind() != Kind.GUARD)
                .map(Step::code)
                .collect(joining(" "));
        return LAMBDA + " { " + declarations + " { " + statements + " } }";
    }

    /** Returns code that ends the block if no thread gets here, before it evaluates what no thread would. */
    String exitIfDeserted() {
        return hasGuard() ? "if (!::joffload::anyThread(" + test() + ")) return;" : "";
    }

    private String test() {
        return LAMBDA + " { " + steps.stream().map(Step::code).collect(joining(" ")) + " return true; }";
    }

    private void add(Step step) {
        steps.add(step);
        // Tokens are separated by spaces, and a member's name hides nothing.
        mentioned.addAll(List.of(step.code().replaceAll("\\. \\w+", "").split("[ ;()!]+", -1)));
    }
}
