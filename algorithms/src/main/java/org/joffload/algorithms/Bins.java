package org.joffload.algorithms;

import java.io.Serializable;
import java.math.BigInteger;

/** Bins of equal width over a range that includes its lower end and not its upper one. */
@FunctionalInterface
interface Bins<T extends Number> extends Serializable {
    /** Returns the bin of a value, or -1 if it is outside the range. */
    int of(T value);

    default Source<Integer> ofEach(Column<T> values) {
        return (item, index) -> of(values.cells(item).get(index));
    }

    /** Exact for any range. A division for each value would cost more than all the rest. */
    static <T extends Number> Bins<T> ofIntegers(int bins, long from, long to) {
        check(bins, from < to, from, to);
        BigInteger range = BigInteger.valueOf(to).subtract(BigInteger.valueOf(from));
        BigInteger[] width = range.divideAndRemainder(BigInteger.valueOf(bins));
        if (width[1].signum() == 0 && width[0].bitCount() == 1) {
            int shift = width[0].getLowestSetBit();
            return value -> isWithin(value.longValue(), from, to) ? (int) ((value.longValue() - from) >>> shift) : -1;
        }
        // With 128 bits after the point, rounded up, the error of a product is too small to reach the next bin.
        BigInteger scale = BigInteger.valueOf(bins)
                .shiftLeft(128)
                .add(range)
                .subtract(BigInteger.ONE)
                .divide(range);
        long whole = scale.shiftRight(128).longValue();
        long high = scale.shiftRight(64).longValue();
        long low = scale.longValue();
        return value -> isWithin(value.longValue(), from, to) ? scaled(value.longValue() - from, whole, high, low) : -1;
    }

    static Bins<Float> ofFloats(int bins, float from, float to) {
        float width = (to - from) / bins;
        check(bins, width > 0 && Float.isFinite(width), from, to);
        return value -> value >= from && value < to ? Math.min((int) ((value - from) / width), bins - 1) : -1;
    }

    static Bins<Double> ofDoubles(int bins, double from, double to) {
        double width = (to - from) / bins;
        check(bins, width > 0 && Double.isFinite(width), from, to);
        return value -> value >= from && value < to ? Math.min((int) ((value - from) / width), bins - 1) : -1;
    }

    static void checkCount(int bins) {
        if (bins < 1) {
            throw new IllegalArgumentException("a histogram cannot have " + bins + " bins; give it at least one");
        }
    }

    private static void check(int bins, boolean hasWidth, Number from, Number to) {
        checkCount(bins);
        if (!hasWidth) {
            throw new IllegalArgumentException("a histogram cannot have " + bins + " bins from " + from + " up to " + to
                    + "; their width must be positive and finite");
        }
    }

    private static boolean isWithin(long value, long from, long to) {
        return value >= from && value < to;
    }

    private static int scaled(long offset, long whole, long high, long low) {
        long middle = offset * high;
        int carry = Long.compareUnsigned(middle + Math.unsignedMultiplyHigh(offset, low), middle) < 0 ? 1 : 0;
        return (int) (offset * whole + Math.unsignedMultiplyHigh(offset, high)) + carry;
    }
}
