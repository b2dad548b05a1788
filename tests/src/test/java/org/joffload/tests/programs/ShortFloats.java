package org.joffload.tests.programs;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.joffload.Grid;
import org.joffload.Program;

/** Programs on 16-bit floating-point numbers, which Java holds in shorts. */
final class ShortFloats {
    private ShortFloats() {}

    static void half(Program program) {
        int n = 301;
        short[] x = halves(1, n);
        short[] bias = halves(2, n);
        // The odd element has a path of its own, which should not end in zero.
        x[n - 1] = Float.floatToFloat16(5.25f);
        short[] y = new short[n];
        float[] dot = {0};

        program.kernel("scaleBiasRelu").run(Grid.of(n / 2 + 1).block(64), n, 1.75f, x, bias, y);
        program.kernel("dotPairs").run(Grid.ofBlocks(2).block(64), n / 2, x, bias, dot);

        short[] expected = new short[n];
        for (int i = 0; i < n; i++) {
            expected[i] = Float.floatToFloat16(
                    Math.max(0, 1.75f * Float.float16ToFloat(x[i]) + Float.float16ToFloat(bias[i])));
        }
        double sum = IntStream.range(0, n - 1)
                .mapToDouble(i -> Float.float16ToFloat(x[i]) * Float.float16ToFloat(bias[i]))
                .sum();
        assertThat(y).isEqualTo(expected);
        Data.assertClose(dot, new double[] {sum}, 1e-4);
    }

    /** Returns multiples of 1/256, so that the reference is exact in float and rounds only once, to half. */
    private static short[] halves(long seed, int count) {
        int[] steps = Data.ints(seed, count, -2000, 2000);
        short[] halves = new short[count];
        for (int i = 0; i < count; i++) {
            halves[i] = Float.floatToFloat16(steps[i] / 256f);
        }
        return halves;
    }

    static void bfloat16(Program program) {
        int rows = 3;
        int width = 150;
        int n = rows * width;
        short[] x = brainFloats(3, n);
        short[] residual = brainFloats(4, n);
        short[] weight = brainFloats(5, width);
        short[] out = new short[n];
        double[] sums = new double[n];
        Arrays.setAll(sums, i -> rounded(value(x[i]) + value(residual[i])));

        program.kernel("add_residual").run(Grid.of(n / 2).block(64), x, residual, n / 2);
        program.kernel("rms_norm<__nv_bfloat16>").run(Grid.ofBlocks(rows).block(64), out, x, weight, width, 1e-6f);

        double[] expected = new double[n];
        for (int i = 0; i < n; i++) {
            int start = i - i % width;
            double squares =
                    Arrays.stream(sums, start, start + width).map(v -> v * v).sum();
            expected[i] = sums[i] / Math.sqrt(squares / width + 1e-6) * value(weight[i % width]);
        }
        Data.assertClose(values(x), sums, 0);
        // The kernel rounds twice, each time by up to 1/256.
        Data.assertClose(values(out), expected, 2.1 / 256);
    }

    private static short[] brainFloats(long seed, int count) {
        float[] floats = Data.floats(seed, count, -4, 4);
        short[] bits = new short[count];
        for (int i = 0; i < count; i++) {
            bits[i] = (short) (Float.floatToIntBits(floats[i]) >> 16);
        }
        return bits;
    }

    private static double value(short bits) {
        return Float.intBitsToFloat(bits << 16);
    }

    private static double[] values(short[] bits) {
        return IntStream.range(0, bits.length).mapToDouble(i -> value(bits[i])).toArray();
    }

    /** Rounds to bfloat16's eight significant bits, with ties to even. */
    private static double rounded(double value) {
        double unit = Math.scalb(1.0, Math.getExponent((float) value) - 7);
        return Math.rint(value / unit) * unit;
    }
}
