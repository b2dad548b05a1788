package org.joffload.tests.algorithms;

import java.lang.reflect.Array;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/** A type of element, with plain Java's arithmetic on its boxes. Their {@code compareTo} is the order of {@code Arrays.sort}. */
enum Element {
    INT(int.class),
    LONG(long.class),
    FLOAT(float.class),
    DOUBLE(double.class);

    /** What the values of a test are like. */
    enum Spread {
        /** Any bits, which for floats include NaNs of both signs. */
        ANY_BITS,
        /** From -100 to 100, so that sums of floats round and stay finite. */
        MODERATE,
        /** Both zeros, and for floats nothing else. */
        ZEROS,
        /** A few extreme values, many times each. */
        EXTREMES
    }

    private static final double[] EXTREMES = {
        Double.NaN, -0.0, 0.0, 1, -1, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, Float.MIN_VALUE
    };

    final Class<?> primitive;

    Element(Class<?> primitive) {
        this.primitive = primitive;
    }

    boolean rounds() {
        return this == FLOAT || this == DOUBLE;
    }

    Number of(Number value) {
        return switch (this) {
            case INT -> value.intValue();
            case LONG -> value.longValue();
            case FLOAT -> value.floatValue();
            case DOUBLE -> value.doubleValue();
        };
    }

    /** A double has so many more bits that rounding a sum of two floats twice does no harm. */
    Number plus(Number left, Number right) {
        return rounds() ? of(left.doubleValue() + right.doubleValue()) : of(left.longValue() + right.longValue());
    }

    Number min(Number left, Number right) {
        return rounds()
                ? of(Math.min(left.doubleValue(), right.doubleValue()))
                : of(Math.min(left.longValue(), right.longValue()));
    }

    Number max(Number left, Number right) {
        return rounds()
                ? of(Math.max(left.doubleValue(), right.doubleValue()))
                : of(Math.max(left.longValue(), right.longValue()));
    }

    int compare(Number left, Number right) {
        return rounds()
                ? Double.compare(left.doubleValue(), right.doubleValue())
                : Long.compare(left.longValue(), right.longValue());
    }

    List<Number> random(int length, Spread spread) {
        SplittableRandom random =
                new SplittableRandom(31L * length + spread.name().hashCode());
        return Stream.generate(() -> next(random, spread)).limit(length).toList();
    }

    private Number next(SplittableRandom random, Spread spread) {
        return switch (spread) {
            case ANY_BITS ->
                switch (this) {
                    case INT, LONG -> of(random.nextLong());
                    case FLOAT -> Float.intBitsToFloat(random.nextInt());
                    case DOUBLE -> Double.longBitsToDouble(random.nextLong());
                };
            case MODERATE -> of(random.nextDouble(-100, 100));
            case ZEROS -> of(random.nextInt(8) == 0 ? 0.0 : -0.0);
            case EXTREMES -> of(EXTREMES[random.nextInt(EXTREMES.length)]);
        };
    }

    Object arrayOf(List<Number> values) {
        Object array = Array.newInstance(primitive, values.size());
        for (int index = 0; index < values.size(); index++) {
            Array.set(array, index, values.get(index));
        }
        return array;
    }
}
