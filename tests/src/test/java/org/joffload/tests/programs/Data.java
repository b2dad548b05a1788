package org.joffload.tests.programs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.lang.foreign.MemorySegment;
import java.util.Random;
import java.util.stream.IntStream;
import org.joffload.Argument;

/** Seeded inputs, and comparison with references that are worked out in double. */
final class Data {
    private Data() {}

    static int[] ints(long seed, int count, int from, int to) {
        return new Random(seed).ints(count, from, to).toArray();
    }

    static double[] doubles(long seed, int count, double from, double to) {
        return new Random(seed).doubles(count, from, to).toArray();
    }

    static float[] floats(long seed, int count, double from, double to) {
        double[] values = doubles(seed, count, from, to);
        float[] floats = new float[count];
        for (int i = 0; i < count; i++) {
            floats[i] = (float) values[i];
        }
        return floats;
    }

    static byte[] bytes(long seed, int count) {
        byte[] bytes = new byte[count];
        new Random(seed).nextBytes(bytes);
        return bytes;
    }

    static double[] widen(float[] values) {
        return IntStream.range(0, values.length).mapToDouble(i -> values[i]).toArray();
    }

    /** Returns where each row starts, and then where the last ends. */
    static int[] offsets(int... lengths) {
        int[] offsets = new int[lengths.length + 1];
        for (int i = 0; i < lengths.length; i++) {
            offsets[i + 1] = offsets[i] + lengths[i];
        }
        return offsets;
    }

    static Argument struct(int... fields) {
        return Argument.byValue(MemorySegment.ofArray(fields));
    }

    static void assertClose(float[] actual, double[] expected, double tolerance) {
        assertClose(widen(actual), expected, tolerance);
    }

    /** The tolerance is absolute for values below one, and relative above. */
    static void assertClose(double[] actual, double[] expected, double tolerance) {
        assertThat(actual).hasSameSizeAs(expected);
        for (int i = 0; i < expected.length; i++) {
            assertThat(actual[i])
                    .as("element %d", i)
                    .isFinite()
                    .isCloseTo(expected[i], within(tolerance * Math.max(1, Math.abs(expected[i]))));
        }
    }
}
