package org.joffload.plugin.host.lowering;

import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.joffload.cudafrontend.tokens.Range;
import org.joffload.cudafrontend.tokens.Tokens;

/** Makes atomics on shared memory plain updates. One CPU thread runs the whole block, so nothing else can touch it. */
final class SharedAtomics {
    private static final Set<String> SIMPLE_ATOMICS =
            Set.of("atomicAdd", "atomicSub", "atomicMin", "atomicMax", "atomicAnd", "atomicOr", "atomicXor");

    private final KernelSource source;
    private final Tokens tokens;

    SharedAtomics(KernelSource source) {
        this.source = source;
        this.tokens = source.tokens();
    }

    void unlock(List<Statement> statements) {
        for (Statement statement : statements) {
            if (statement instanceof Statement.Simple simple) {
                Local.declaredBy(source, simple.withoutSemicolon())
                        .filter(this::holdsSharedNumbers)
                        .filter(local -> !mayBeHidden(local))
                        .forEach(local -> source.uses()
                                .of(local.name(), local.rest())
                                .filter(use -> isAddress(use, local))
                                .forEach(this::unlockAtomicOn));
            }
            unlock(statement.parts());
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
        List<Integer> subscripts = subscriptsAfter(name);
        return !subscripts.isEmpty()
                && !Set.of("=", "{", ";", ",").contains(tokens.at(tokens.after(subscripts.getLast())));
    }

    /** In {@code atomicAdd(offsets[i] + out, 1)}, it is a number that is added to some other pointer. */
    private boolean isAddress(int use, Local local) {
        return tokens.is(use - 1, "&")
                || subscriptsAfter(use).size()
                        < subscriptsAfter(local.variable().name()).size();
    }

    private List<Integer> subscriptsAfter(int name) {
        return IntStream.iterate(name + 1, i -> tokens.is(i, "["), tokens::after)
                .boxed()
                .toList();
    }

    /** A choice, or a difference of two pointers, may lead to other memory. */
    private boolean staysInTheArray(Range address) {
        return !tokens.hasOutsideBrackets(address, "?") && !tokens.hasOutsideBrackets(address, "-");
    }

    /** Takes the name in {@code atomicAdd(&name[i], ...)} or {@code atomicAdd(name + i, ...)}. */
    private void unlockAtomicOn(int name) {
        int opener = name - (tokens.is(name - 1, "&") ? 2 : 1);
        String function = tokens.at(opener - 1);
        if (tokens.is(opener, "(")
                && SIMPLE_ATOMICS.contains(function)
                && !tokens.isMember(opener - 1)
                && !source.facts().names().isFunction(function)
                && staysInTheArray(tokens.split(tokens.inside(opener), ",").getFirst())) {
            tokens.replace(opener - 1, "::joffload::in_block::" + function);
        }
    }
}
