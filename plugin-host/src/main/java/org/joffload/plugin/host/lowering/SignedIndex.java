package org.joffload.plugin.host.lowering;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.joffload.cudafrontend.tokens.Range;
import org.joffload.cudafrontend.tokens.Tokens;

/**
 * The value in {@code int i = blockIdx.x * n + threadIdx.x}, added as signed numbers. That is plainly consecutive, whereas GCC
 * loses sight of it in the conversion from unsigned. The two differ if the sum passes 2³¹ within a row of threads.
 *
 * @param mayWrap whether that must be ruled out at run time
 */
record SignedIndex(String code, boolean mayWrap) {
    /** In thread loops, these stay below 2³¹. */
    static final List<String> USUAL_SUMS = Stream.of("blockIdx . x * blockDim . x", "blockDim . x * blockIdx . x")
            .flatMap(product -> Stream.of(product, "( " + product + " )"))
            .flatMap(product -> Stream.of(product + " + threadIdx . x", "threadIdx . x + " + product))
            .toList();

    static Optional<SignedIndex> of(KernelSource source, Range type, Range value, ThreadScope scope) {
        Tokens tokens = source.tokens();
        if (!tokens.code(type).matches("(const )?int( const)?")
                || !tokens.mentions(value, "blockIdx")
                || !(Slope.of(source, value, scope) instanceof Slope.Unit)) {
            return Optional.empty();
        }
        // The slope says that one term follows the thread, and that it is added.
        return source.expressions().outermost(value).stream()
                .map(first -> new Range(first, Operands.endOfName(tokens, first)))
                .filter(term -> term.from() == value.from() || tokens.is(term.from() - 1, "+"))
                .filter(term -> scope.threadXNames().contains(tokens.code(term)))
                .findFirst()
                .map(term -> {
                    String start = tokens.code(new Range(value.from(), term.from())) + " 0u "
                            + tokens.code(new Range(term.to(), value.to()));
                    return new SignedIndex(
                            "::joffload::signedIndex(" + start + ", " + tokens.code(value) + ")",
                            !USUAL_SUMS.contains(tokens.code(value)));
                });
    }

    /** Returns the first value of a loop's counter, which is valid while the loop's {@code Room} holds. */
    static String startOf(KernelSource source, Range type, Range value, ThreadScope scope) {
        return of(source, type, value, scope)
                .map(SignedIndex::code)
                .orElse(source.tokens().code(value));
    }
}
