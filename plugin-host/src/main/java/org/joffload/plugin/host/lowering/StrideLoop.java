package org.joffload.plugin.host.lowering;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.joffload.cudafrontend.tokens.Declaration;
import org.joffload.cudafrontend.tokens.Declaration.Variable;
import org.joffload.cudafrontend.tokens.Range;
import org.joffload.cudafrontend.tokens.Tokens;

/**
 * A loop such as {@code for (int i = index; i < n; i += stride)}, in which neighbouring threads take neighbouring
 * elements. Run thread by thread it would jump through memory, so it is turned inside out: each round is a loop over the
 * threads.
 *
 * @param type the counter's type
 * @param counter its name
 * @param start its first value
 * @param condition what keeps a thread in the loop
 * @param stride what is added after each round
 * @param body the loop's body
 * @param slope that of the counter
 */
record StrideLoop(
        String type, String counter, String start, String condition, String stride, Statement body, Slope slope) {
    private static final String LOOPING = "joffload_looping[" + ThreadScope.THREAD + "]";

    static Optional<StrideLoop> of(KernelSource source, Statement.For loop, ThreadScope scope) {
        Tokens tokens = source.tokens();
        Expressions expressions = source.expressions();
        List<Range> header = tokens.split(loop.header(), ";");
        Optional<Declaration> declaration = Declaration.parse(tokens, header.getFirst());
        if (header.size() != 3
                || declaration.isEmpty()
                || declaration.get().variables().size() != 1
                || scope.has(ThreadScope.Kind.LOOP_LOCAL_VARIABLE)) {
            return Optional.empty();
        }
        Range type = declaration.get().specifiers();
        Variable counter = declaration.get().variables().getFirst();
        String name = tokens.at(counter.name());
        Range start = new Range(
                counter.initialiser().from() + 1, counter.initialiser().to());
        Range stride = new Range(header.get(2).from() + 2, header.get(2).to());
        Range body = loop.body().range();
        Map<String, Variance> inLoop = new HashMap<>(scope.variables());
        inLoop.put(name, Variance.BY_THREAD);

        boolean countsInIntegers = expressions.isInteger(type)
                && counter.pointers().isEmpty()
                && tokens.is(counter.name() + 1, "=")
                && !scope.isTaken(name);
        boolean strides = tokens.is(stride.from() - 2, name)
                && tokens.is(stride.from() - 1, "+=")
                && tokens.split(stride, ",").size() == 1
                && !tokens.code(stride).equals("1")
                && expressions.varianceOf(stride, inLoop) == Variance.UNIFORM;
        // The condition is also evaluated for threads that have left the loop.
        boolean isKnownAhead = expressions.varianceOf(start, scope.variables()) == Variance.BY_THREAD
                && expressions.varianceOf(header.get(1), inLoop) == Variance.BY_THREAD
                && !expressions.mayTrap(header.get(1), inLoop);
        boolean runsEveryRound = !source.uses().mayModify(name, body)
                && !tokens.mentionsAny(body, Set.of("break", "continue", "return"));
        if (!(countsInIntegers && strides && isKnownAhead && runsEveryRound)) {
            return Optional.empty();
        }
        String first =
                expressions.signedIndex(type, start, scope.threadXNames()).orElse(tokens.code(start));
        return Optional.of(new StrideLoop(
                tokens.code(type),
                name,
                first,
                tokens.code(header.get(1)),
                tokens.code(stride),
                loop.body(),
                Slope.of(source, start, scope)));
    }

    /** Returns code for the block, given a way to write the thread loop of the body in a scope. */
    String code(ThreadScope scope, Function<ThreadScope, String> bodyIn) {
        String first = "const " + type + " joffload_first = " + start + "; const " + type + " " + counter + " = ";
        // It wraps, because it goes on counting for threads that have left.
        String test = first + "::joffload::wrappingSum(joffload_first, joffload_offset); " + LOOPING + " &= ("
                + condition + ") ? 1 : 0; joffload_any |= " + LOOPING + ";";
        ThreadScope round = scope.nested();
        round.addGuard(LOOPING, Optional.empty());
        round.addDeclaration(
                counter,
                "const " + type + " " + counter + " = ::joffload::offsetIndex<" + type + ">( " + start
                        + ", joffload_offset);");
        round.variables().put(counter, Variance.BY_THREAD);
        round.slopes().put(counter, slope);
        return String.join(
                " ",
                "{ static_assert(::std::is_integral<decltype(+(" + stride + "))>::value);",
                "int joffload_looping[::joffload::kMaxBlockThreads];",
                scope.loop(LOOPING + " = 1;"),
                "for (" + type + " joffload_offset = 0;; joffload_offset += " + stride + ") { int joffload_any = 0;",
                scope.loop(test),
                "if (!joffload_any) break;",
                bodyIn.apply(round),
                "} }");
    }
}
