package org.joffload.loader.binding;

import java.lang.foreign.MemorySegment;
import java.lang.reflect.Array;
import java.util.List;
import org.joffload.Extent;
import org.joffload.ImageException;
import org.joffload.loader.memory.Buffer;
import org.joffload.spi.Binding.Term;
import org.joffload.spi.KernelInfo;
import org.joffload.spi.Scalar;
import org.jspecify.annotations.Nullable;

/** Works out how much room a launch needs for the arrays whose lengths are not constants. */
final class Capacities {
    // Up to here the room doubles. Beyond, it grows in quarters, since shared memory is scarce.
    private static final int LARGEST_DOUBLED = 2048;

    private final KernelInfo kernel;
    private final @Nullable Object[] arguments;
    private final Extent block;

    Capacities(KernelInfo kernel, @Nullable Object[] arguments, Extent block) {
        this.kernel = kernel;
        this.arguments = arguments;
        this.block = block;
    }

    /** Returns the least room, or what the kernel has if that is enough. */
    List<Integer> exact() {
        return kernel.binding().sizes().stream()
                .map(size -> Math.clamp(valueOf(size.length()), size.capacity(), Integer.MAX_VALUE))
                .toList();
    }

    /** Returns room in a few steps, so that many lengths share one compile. */
    static List<Integer> rounded(List<Integer> exact) {
        return exact.stream()
                .map(length -> {
                    int below = Integer.highestOneBit(length);
                    long step = length <= LARGEST_DOUBLED ? below : below / 4;
                    return Math.clamp(Math.ceilDiv(length, step) * step, length, Integer.MAX_VALUE);
                })
                .toList();
    }

    private long valueOf(Term term) {
        int subject = (int) term.number();
        return switch (term.operator()) {
            case "CONSTANT" -> term.number();
            case "PARAMETER" -> integerOf(arguments[subject]);
            case "LENGTH" -> lengthOf(subject);
            case "BLOCK_SIZE" -> subject == 0 ? block.x() : subject == 1 ? block.y() : block.z();
            default -> {
                long first = valueOf(term.operands().getFirst());
                long last = term.operands().size() == 1
                        ? first
                        : valueOf(term.operands().getLast());
                boolean isOfInts = term.operator().startsWith("I");
                long result = apply(term.operator().substring(1), first, last, isOfInts ? Integer.SIZE : Long.SIZE);
                yield isOfInts ? (int) result : result;
            }
        };
    }

    /** The kernel itself faults on a division by zero. */
    private static long apply(String operator, long first, long last, int bits) {
        long unsigned = bits == Integer.SIZE ? Integer.toUnsignedLong((int) first) : first;
        return switch (operator) {
            case "ADD" -> first + last;
            case "SUB" -> first - last;
            case "MUL" -> first * last;
            case "DIV" -> last == 0 ? 0 : first / last;
            case "REM" -> last == 0 ? 0 : first % last;
            case "NEG" -> -first;
            case "SHL" -> first << (last & (bits - 1));
            case "SHR" -> first >> (last & (bits - 1));
            case "USHR" -> unsigned >>> (last & (bits - 1));
            case "AND" -> first & last;
            case "OR" -> first | last;
            case "XOR" -> first ^ last;
            case "CMP" -> Long.compare(first, last);
            case "MIN" -> Math.min(first, last);
            case "MAX" -> Math.max(first, last);
            case "ABS" -> first < 0 ? -first : first;
            case "NUMBEROFLEADINGZEROS" -> Long.numberOfLeadingZeros(unsigned) - (Long.SIZE - bits);
            case "2L" -> first;
            case "2I" -> (int) first;
            case "2S" -> (short) first;
            case "2C" -> (char) first;
            case "2B" -> (byte) first;
            default ->
                throw new ImageException("the formula of an array's length has the unknown operator " + operator);
        };
    }

    /** An argument of the wrong kind counts as zero here, and the launch refuses it. */
    private static long integerOf(@Nullable Object argument) {
        return switch (argument) {
            case Number number -> number.longValue();
            case Character letter -> letter;
            case Boolean flag -> flag ? 1 : 0;
            case null, default -> 0;
        };
    }

    private long lengthOf(int parameter) {
        int size = kernel.parameters().get(parameter).scalar().map(Scalar::size).orElse(1);
        return switch (Views.dataOf(arguments[parameter])) {
            case Buffer buffer -> buffer.span().bytes() / size;
            case MemorySegment segment -> segment.byteSize() / size;
            case Object array when array.getClass().isArray() -> Array.getLength(array);
            case null, default -> 0;
        };
    }
}
