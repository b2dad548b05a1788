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
 * threads. If the counter is about to wrap, each thread finishes the loop on its own.
 *
 * @param type the counter's type
 * @param counter its name
 * @param start its first value
 * @param signedStart the same as a {@link SignedIndex}, if it is one
 * @param condition what keeps a thread in the loop
 * @param stride what is added after each round
 * @param body the loop's body
 * @param slope that of the counter
 */
record StrideLoop(
        String type,
        String counter,
        String start,
        String signedStart,
        String condition,
        String stride,
        Statement body,
        Slope slope) {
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
                && expressions.varianceOf(stride, inLoop) == Variance.UNIFORM
                && source.assumptions().assume(Assumption.Kind.INTEGER_VALUE, stride);
        // The condition is also evaluated for threads that have left the loop.
        boolean isKnownAhead = expressions.varianceOf(start, scope.variables()) == Variance.BY_THREAD
                && expressions.varianceOf(header.get(1), inLoop) == Variance.BY_THREAD
                && !expressions.mayTrap(header.get(1), inLoop);
        boolean runsEveryRound = !source.uses().mayModify(name, body)
                && !tokens.mentionsAny(body, Set.of("break", "continue", "return"));
        // The body is written twice, and each copy would have its own.
        boolean hasState = tokens.mentionsAny(body, LaneLoops.STATE);
        if (!(countsInIntegers && strides && isKnownAhead && runsEveryRound) || hasState) {
            return Optional.empty();
        }

        return Optional.of(new StrideLoop(
                tokens.code(type),
                name,
                tokens.code(start),
                SignedIndex.startOf(source, type, start, scope),
                tokens.code(header.get(1)),
                tokens.code(stride),
                loop.body(),
                Slope.of(source, start, scope)));
    }

    /** Returns code for the block, given a way to write the thread loop of the body in a scope. */
    String code(Tokens tokens, ThreadScope scope, Function<ThreadScope, String> bodyIn) {
        // It wraps, because it goes on counting for threads that have left.
        String current =
                type + " " + counter + " = ::joffload::wrappingSum<" + type + ">( " + start + ", joffload_offset);";
        String test = current + " " + LOOPING + " &= (" + condition + ") ? 1 : 0; joffload_any |= " + LOOPING + ";";
        String rest = "::joffload::keepScalar(); if (" + LOOPING + ") for (" + current + " " + condition + "; "
                + counter + " += " + stride + ") " + tokens.code(body.range());
        ThreadScope round = scope.nested();
        round.addGuard(LOOPING, Optional.empty());
        round.addDeclaration(
                counter,
                "const " + type + " " + counter + " = ::joffload::offsetIndex<" + type + ">( " + signedStart
                        + ", joffload_offset);");
        round.variables().put(counter, Variance.BY_THREAD);
        round.slopes().put(counter, slope);
        return String.join(
                " ",
                "{ int joffload_looping[::joffload::kMaxBlockThreads]; ::joffload::Room<" + type + "> joffload_room;",
                scope.loop(LOOPING + " = 1; joffload_room.add( " + start + " );"),
                "for (::std::make_unsigned_t<" + type + "> joffload_offset = 0;; joffload_offset += " + stride + ") {",
                "int joffload_any = 0;",
                scope.loop(test),
                "if (!joffload_any) break;",
                "if (!joffload_room.holds(joffload_offset)) { " + scope.loop(rest) + " break; }",
                bodyIn.apply(round),
                "} }");
    }
}
