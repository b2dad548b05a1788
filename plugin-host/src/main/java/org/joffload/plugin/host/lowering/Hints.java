package org.joffload.plugin.host.lowering;

import java.util.List;
import java.util.Set;
import org.joffload.plugin.common.source.tokens.Range;
import org.joffload.plugin.common.source.tokens.Tokens;

/** Tells the compiler what it cannot see in a kernel's expressions. The functions that it calls are in {@code hints.h}. */
final class Hints {
    private static final Set<String> SIMPLE_ATOMICS =
            Set.of("atomicAdd", "atomicSub", "atomicMin", "atomicMax", "atomicAnd", "atomicOr", "atomicXor");

    private final KernelSource source;
    private final Tokens tokens;

    private Hints(KernelSource source) {
        this.source = source;
        this.tokens = source.tokens();
    }

    static void add(KernelSource source, Range body) {
        Hints hints = new Hints(source);
        List<Statement> statements = Statement.parseAll(source.tokens(), body);
        new Survey(source, hints::markConsecutiveIndexes).visit(statements, new ThreadScope());
        statements.stream().flatMap(Statement::flattened).forEach(hints::keepScalarIfItGathers);
        hints.unlockSharedAtomics(statements);
    }

    private void markConsecutiveIndexes(Range code, ThreadScope scope) {
        code.indexes()
                .filter(i -> tokens.is(i, "[") && (tokens.isName(i - 1) || tokens.is(i - 1, "]")))
                .filter(i -> Slope.of(source, tokens.inside(i), scope) instanceof Slope.Unit)
                .filter(i -> !tokens.mentions(tokens.inside(i), ","))
                .forEach(i -> {
                    append(i, " ::joffload::consecutive(");
                    append(tokens.partner(i) - 1, " )");
                });
    }

    /** As in a row of a sparse matrix: it is short, and its elements must be fetched one by one anyway. */
    private void keepScalarIfItGathers(Statement statement) {
        if (!(statement instanceof Statement.For loop)) {
            return;
        }
        List<Range> header = tokens.split(loop.header(), ";");
        boolean gathers = loop.body()
                .range()
                .indexes()
                .anyMatch(i -> tokens.is(i, "[") && tokens.mentions(tokens.inside(i), "["));
        boolean startsAnywhere = !tokens.isNumber(header.getFirst().to() - 1) || tokens.mentions(loop.header(), "[");
        if (gathers && startsAnywhere && header.size() == 3 && tokens.mentions(header.getLast(), "++")) {
            append(loop.header().to() - 1, " , ::joffload::keepScalar()");
        }
    }

    /** One CPU thread runs the whole block, so nothing else can touch its shared memory. */
    private void unlockSharedAtomics(List<Statement> statements) {
        for (Statement statement : statements) {
            if (statement instanceof Statement.Simple simple) {
                Survey.localsOf(source, simple.withoutSemicolon())
                        .filter(this::holdsSharedNumbers)
                        .filter(local -> !mayBeHidden(local))
                        .forEach(local ->
                                source.uses().of(local.name(), local.rest()).forEach(this::unlockAtomicOn));
            }
            unlockSharedAtomics(statement.parts());
        }
    }

    private boolean holdsSharedNumbers(Local local) {
        return local.isShared()
                && local.variable().pointers().isEmpty()
                && source.expressions().isNumber(local.specifiers());
    }

    /** Whether a later use of its name could be the declaration of another variable. */
    private boolean mayBeHidden(Local local) {
        return source.uses()
                .of(local.name(), local.rest())
                .anyMatch(i -> (tokens.isWord(i - 1) && !tokens.is(i - 1, "else"))
                        || (Set.of("*", "&", ",", ">").contains(tokens.at(i - 1))
                                && !(tokens.is(i - 2, "(") && tokens.at(i - 3).startsWith("atomic"))
                                && !isElementThatIsRead(i)));
    }

    private boolean isElementThatIsRead(int name) {
        int end = name + 1;
        while (tokens.is(end, "[")) {
            end = tokens.after(end);
        }
        return end > name + 1 && !Set.of("=", "{", ";", ",").contains(tokens.at(end));
    }

    /** Takes the name in {@code atomicAdd(&name[i], ...)} or {@code atomicAdd(name + i, ...)}. */
    private void unlockAtomicOn(int name) {
        int opener = name - (tokens.is(name - 1, "&") ? 2 : 1);
        String function = tokens.at(opener - 1);
        if (tokens.is(opener, "(")
                && SIMPLE_ATOMICS.contains(function)
                && !tokens.isMember(opener - 1)
                && !source.facts().names().isFunction(function)
                && !tokens.mentions(tokens.split(tokens.inside(opener), ",").getFirst(), "?")) {
            tokens.replace(opener - 1, "::joffload::in_block::" + function);
        }
    }

    private void append(int index, String code) {
        tokens.replace(index, tokens.code(new Range(index, index + 1)) + code);
    }
}
