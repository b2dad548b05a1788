package org.joffload.plugin.host.lowering;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * What a thread loop must set up before it can run statements at some point of a kernel: the variables in scope, and
 * the guards that a thread has passed to get there.
 */
final class ThreadScope {
    /** The thread's number within its block, in generated code. */
    static final String THREAD = "joffload_thread";

    static final String INLINE = " __attribute__((always_inline)) ";

    private static final String LAMBDA = "[&](int " + THREAD + ")" + INLINE;

    enum Kind {
        /** Declares a variable that is cheap to find or to compute again. */
        DECLARATION,
        /** Declares a constant that takes a division or floating point to compute. */
        COSTLY_DECLARATION,
        /** Declares a variable that may change. Each loop starts it afresh, so a thread may run only one more. */
        LOOP_LOCAL_VARIABLE,
        /** Refers to a number or vector that is kept across barriers, and that nothing points to. */
        KEPT_VALUE,
        /** Loads a variable for {@link LaneCode}, which stores it again. */
        LANE_VARIABLE,
        GUARD
    }

    /** The name is that of the variable, and empty for a guard. */
    record Step(Kind kind, String name, String code) {}

    private final List<Step> steps = new ArrayList<>();
    private final Map<String, Variance> variables = new HashMap<>();
    private final Map<String, Slope> slopes = new HashMap<>();
    private final Set<String> blockVariables = new HashSet<>();
    private final Set<String> mentioned = new HashSet<>();
    private final Set<String> threadXNames = new HashSet<>(Set.of("threadIdx . x"));
    private Optional<String> changes = Optional.of("");

    ThreadScope nested() {
        ThreadScope inner = withoutSteps();
        inner.steps.addAll(steps);
        inner.changes = changes;
        return inner;
    }

    /** Returns a scope that knows the same names, for a caller who declares them in another way. */
    ThreadScope withoutSteps() {
        ThreadScope inner = new ThreadScope();
        inner.variables.putAll(variables);
        inner.slopes.putAll(slopes);
        inner.blockVariables.addAll(blockVariables);
        inner.mentioned.addAll(mentioned);
        inner.threadXNames.addAll(threadXNames);
        return inner;
    }

    List<Step> steps() {
        return steps;
    }

    /** Returns the code that stands for {@code threadIdx.x}: itself, and constants that were set to it. */
    Set<String> threadXNames() {
        return threadXNames;
    }

    Map<String, Variance> variables() {
        return variables;
    }

    /** Returns those of {@link BlockVariables}, which are uniform within one thread loop. */
    Set<String> blockVariables() {
        return blockVariables;
    }

    /** Has an entry for each variable that is {@code BY_THREAD}. */
    Map<String, Slope> slopes() {
        return slopes;
    }

    /** Returns whether declaring the name now would change the meaning of the steps, which are repeated. */
    boolean isTaken(String name) {
        return variables.containsKey(name) || mentioned.contains(name);
    }

    /** Forgets a variable whose declaration is still to come. */
    void forget(String name) {
        variables.remove(name);
        slopes.remove(name);
        threadXNames.remove(name);
    }

    /** Keeps the names in the code from being declared, because it will be placed in this scope. */
    void reserveNamesIn(String code) {
        mentioned.addAll(wordsOf(code));
    }

    void add(Step step) {
        steps.add(step);
        reserveNamesIn(step.code());
    }

    void addDeclaration(String name, String code) {
        add(new Step(Kind.DECLARATION, name, code));
    }

    boolean has(Kind kind) {
        return steps.stream().anyMatch(step -> step.kind() == kind);
    }

    /** Later code runs only for the threads that meet the condition. {@link Guards} may know where it changes. */
    void addGuard(String condition, Optional<String> itsChanges) {
        add(new Step(Kind.GUARD, "", "if (!(" + condition + ")) return false;"));
        changes = changes.flatMap(before -> itsChanges.map(before::concat));
    }

    boolean hasGuard() {
        return has(Kind.GUARD);
    }

    /** Returns a loop that runs the statements for each thread that gets here. */
    String loop(String statements) {
        return loopOver(lambda(statements));
    }

    /** Like {@link #loop}, for a body that {@code thread_loops.h} can run. */
    String loopOver(String body) {
        return "::joffload::forEachThread(" + (hasGuard() ? guards() + ", " : "") + body + ");";
    }

    /** Returns a lambda that runs the statements for one thread. */
    String lambda(String statements) {
        List<Step> declarations =
                steps.stream().filter(step -> step.kind() != Kind.GUARD).toList();
        return LAMBDA + "{ " + codeOf(declarations) + " { " + statements + " } }";
    }

    /** Returns the declarations that the code uses, directly or through others, in their order. */
    List<Step> neededBy(String code) {
        Set<String> words = new HashSet<>(wordsOf(code));
        List<Step> needed = new ArrayList<>();
        for (Step step : steps.reversed()) {
            if (step.kind() != Kind.GUARD && words.contains(step.name())) {
                needed.addFirst(step);
                words.addAll(wordsOf(step.code()));
            }
        }
        return needed;
    }

    /** Returns whether computing what the code uses is safe for a thread that does not get here. */
    boolean isCheap(String code) {
        return neededBy(code).stream().map(Step::kind).noneMatch(Kind.COSTLY_DECLARATION::equals);
    }

    /** Returns code that ends the block if no thread gets here, before it evaluates what no thread would. */
    String exitIfDeserted() {
        return hasGuard() ? "if (!::joffload::anyThread(" + test() + ")) return;" : "";
    }

    static String codeOf(List<Step> steps) {
        return steps.stream().map(Step::code).collect(joining(" "));
    }

    /** Tokens are separated by spaces or brackets, and a member's name hides nothing. */
    static List<String> wordsOf(String code) {
        return List.of(code.replaceAll("\\. \\w+", "").split("[ ;,()!.]+", -1));
    }

    private String guards() {
        return changes.map(code -> "[&](::joffload::Run& joffload_run)" + INLINE + "{ " + code + "}, ")
                        .orElse("")
                + test();
    }

    private String test() {
        return LAMBDA + "{ " + codeOf(steps) + " return true; }";
    }
}
