package org.joffload.tests.programs;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Comparator;
import java.util.stream.IntStream;
import org.joffload.Grid;
import org.joffload.Program;

/** Kernels of machine learning. */
final class Learning {
    private static final int DIMENSIONS = 3;

    private Learning() {}

    static void softmax(Program program) {
        int rows = 11;
        int columns = 77;
        // Their exponentials overflow a float unless the largest is taken off first.
        float[] logits = Data.floats(1, rows * columns, 95, 100);
        float[] plain = new float[logits.length];
        float[] logarithms = new float[logits.length];
        Grid grid = Grid.ofBlocks(Math.ceilDiv(rows, 4)).block(32, 4);

        program.kernel("softmax_kernel<false>").run(grid, plain, logits, rows, columns);
        program.kernel("softmax_kernel<true>").run(grid, logarithms, logits, rows, columns);

        double[] powers = Arrays.stream(Data.widen(logits)).map(Math::exp).toArray();
        double[] expected = new double[logits.length];
        Arrays.setAll(
                expected,
                i -> powers[i]
                        / Arrays.stream(powers, i - i % columns, i - i % columns + columns)
                                .sum());
        Data.assertClose(plain, expected, 1e-6);
        Data.assertClose(logarithms, Arrays.stream(expected).map(Math::log).toArray(), 1e-5);
    }

    static void layerNorm(Program program) {
        int rows = 5;
        int width = 203;
        float[] x = Data.floats(2, rows * width, -2, 6);
        float[] gamma = Data.floats(3, width, 0.5, 1.5);
        float[] beta = Data.floats(4, width, -1, 1);
        float[] y = new float[x.length];
        float[] moments = new float[3 * rows];

        program.kernel("nn::ops::layerNorm")
                .run(Grid.ofBlocks(rows).block(96), x, gamma, beta, y, moments, width, 0.01f);

        double[] expected = new double[x.length];
        for (int r = 0; r < rows; r++) {
            double[] row = Arrays.copyOfRange(Data.widen(x), r * width, (r + 1) * width);
            double mean = Arrays.stream(row).sum() / width;
            double squares =
                    Arrays.stream(row).map(v -> (v - mean) * (v - mean)).sum();
            for (int i = 0; i < width; i++) {
                expected[r * width + i] = (row[i] - mean) / Math.sqrt(squares / width + 0.01) * gamma[i] + beta[i];
            }
            Data.assertClose(Arrays.copyOfRange(moments, 3 * r, 3 * r + 3), new double[] {width, mean, squares}, 1e-5);
        }
        Data.assertClose(y, expected, 1e-5);
    }

    static void kMeans(Program program) {
        int n = 701;
        int k = 5;
        float[] points = Data.floats(5, n * DIMENSIONS, 0, 100);
        float[] centres = Arrays.copyOf(points, k * DIMENSIONS);
        float[] sums = new float[centres.length];
        int[] sizes = new int[k];
        int[] labels = new int[n];
        double[] expected = Data.widen(centres);
        Grid grid = Grid.of(n).block(64).sharedBytes(k * (DIMENSIONS + 1) * Float.BYTES);

        for (int round = 0; round < 3; round++) {
            int[] nearest =
                    IntStream.range(0, n).map(i -> nearest(points, i, expected)).toArray();
            long changes =
                    IntStream.range(0, n).filter(i -> nearest[i] != labels[i]).count();
            Arrays.setAll(
                    expected,
                    j -> IntStream.range(0, n)
                            .filter(i -> nearest[i] == j / DIMENSIONS)
                            .mapToDouble(i -> points[i * DIMENSIONS + j % DIMENSIONS])
                            .average()
                            .orElseThrow());
            int[] moved = {0};

            program.kernel("assign").run(grid, points, n, centres, k, labels, sums, sizes, moved);
            program.kernel("recentre").run(Grid.ofBlocks(1).block(DIMENSIONS, k), centres, sums, sizes);

            assertThat(labels).isEqualTo(nearest);
            assertThat(moved[0]).isEqualTo(changes);
            Data.assertClose(centres, expected, 1e-5);
        }
    }

    private static int nearest(float[] points, int point, double[] centres) {
        return IntStream.range(0, centres.length / DIMENSIONS)
                .boxed()
                .min(Comparator.comparingDouble(centre -> IntStream.range(0, DIMENSIONS)
                        .mapToDouble(
                                d -> Math.pow(points[point * DIMENSIONS + d] - centres[centre * DIMENSIONS + d], 2))
                        .sum()))
                .orElseThrow();
    }
}
