package org.joffload.tests.programs;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.joffload.Grid;
import org.joffload.Program;

/** Dense and sparse linear algebra. */
final class Matrices {
    private Matrices() {}

    static void gemm(Program program) {
        int m = 35;
        int n = 21;
        int k = 43;
        float[] a = Data.floats(1, m * k, -1, 1);
        float[] b = Data.floats(2, k * n, -1, 1);
        float[] c = Data.floats(3, m * n, -1, 1);
        double[] wideC = Data.widen(c);
        double[] expected = new double[c.length];
        for (int i = 0; i < c.length; i++) {
            expected[i] = -0.5 * c[i];
            for (int j = 0; j < k; j++) {
                expected[i] += 1.5 * a[i / n * k + j] * b[j * n + i % n];
            }
        }

        program.kernel("gemm<float, 16>").run(Grid.of(n, m).block(16, 16), m, n, k, 1.5f, a, b, -0.5f, c);
        // The program's own host code never uses this instance.
        program.kernel("gemm<double, 8>")
                .run(Grid.of(n, m).block(8, 8), m, n, k, 1.5, Data.widen(a), Data.widen(b), -0.5, wideC);

        Data.assertClose(c, expected, 1e-5);
        Data.assertClose(wideC, expected, 1e-13);
    }

    static void transpose(Program program) {
        int width = 70;
        int height = 45;
        int n = width * height;
        int[] ints = new int[n];
        int[] turnedInts = new int[n];
        float[] floats = new float[n];
        float[] turnedFloats = new float[n];
        Grid tiles =
                Grid.ofBlocks(Math.ceilDiv(width, 32), Math.ceilDiv(height, 32)).block(32, 4);

        program.kernel("fill(int*, int)").run(Grid.ofBlocks(2).block(64), ints, n);
        program.kernel("fill(float*, int)").run(Grid.ofBlocks(2).block(64), floats, n);
        program.kernel("transpose_int").run(tiles, turnedInts, ints, width, height);
        program.kernel("transpose_float").run(tiles, turnedFloats, floats, width, height);

        int[] expected =
                IntStream.range(0, n).map(i -> i % height * width + i / height).toArray();
        assertThat(turnedInts).isEqualTo(expected);
        Data.assertClose(
                turnedFloats, IntStream.of(expected).mapToDouble(i -> i / 2.0).toArray(), 0);
    }

    static void sparseTimesVector(Program program) {
        int rows = 61;
        int[] lengths = Data.ints(4, rows, 0, 90);
        lengths[7] = 0;
        int[] offsets = Data.offsets(lengths);
        double[] x = Data.doubles(5, 200, -1, 1);
        int[] columns = Data.ints(6, offsets[rows], 0, x.length);
        double[] values = Data.doubles(7, offsets[rows], -1, 1);
        double[] y = Data.doubles(8, rows, 1, 2);

        program.kernel("spmv_vector").run(Grid.of(rows * 32L).block(128), rows, offsets, columns, values, x, y);

        double[] expected = new double[rows];
        Arrays.setAll(
                expected,
                r -> IntStream.range(offsets[r], offsets[r + 1])
                        .mapToDouble(i -> values[i] * x[columns[i]])
                        .sum());
        Data.assertClose(y, expected, 1e-13);
    }
}
