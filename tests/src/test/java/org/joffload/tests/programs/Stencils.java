package org.joffload.tests.programs;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.joffload.Grid;
import org.joffload.Program;

/** Programs in which an element depends on its neighbours. */
final class Stencils {
    private Stencils() {}

    static void heat(Program program) {
        int nx = 45;
        int ny = 27;
        float[] plate = Data.floats(1, nx * ny, 0, 100);
        double[] expected = Data.widen(plate);
        for (int step = 0; step < 4; step++) {
            float[] next = new float[plate.length];
            program.kernel("heat_step").run(Grid.of(nx, ny).block(16, 8), plate, next, nx, ny, 0.2f);
            plate = next;

            double[] old = expected.clone();
            for (int y = 1; y < ny - 1; y++) {
                for (int i = y * nx + 1; i < (y + 1) * nx - 1; i++) {
                    expected[i] = 0.2 * (old[i] + old[i - 1] + old[i + 1] + old[i - nx] + old[i + nx]);
                }
            }
        }
        Data.assertClose(plate, expected, 1e-5);
    }

    static void star(Program program) {
        int[] size = {19, 13, 7};
        int[] strides = {1, size[0], size[0] * size[1]};
        float[] weights = {-3, 0.75f, -0.125f};
        float[] u = Data.floats(2, strides[2] * size[2], -1, 1);
        float[] v = new float[u.length];
        program.global("c_coeff").copyFrom(MemorySegment.ofArray(weights));
        program.kernel("star").run(Grid.of(size[0], size[1]).block(8, 8), u, v, Data.struct(size));

        double[] expected = new double[u.length];
        for (int i = 0; i < u.length; i++) {
            expected[i] = weights[0] * u[i];
            for (int axis = 0; axis < 3; axis++) {
                for (int step : new int[] {-2, -1, 1, 2}) {
                    int place = i / strides[axis] % size[axis] + step;
                    if (place >= 0 && place < size[axis]) {
                        expected[i] += weights[Math.abs(step)] * u[i + step * strides[axis]];
                    }
                }
            }
        }
        Data.assertClose(v, expected, 1e-5);
    }

    static void convolution(Program program) {
        int width = 37;
        int height = 21;
        int pitch = 48;
        byte[] picture = Data.bytes(3, pitch * height);
        float[] mask = Data.floats(4, 25, 0, 0.1);
        float[] filtered = new float[width * height];
        program.global("imaging::mask").copyFrom(MemorySegment.ofArray(mask));
        program.global("imaging::bias").copyFrom(MemorySegment.ofArray(new float[] {7}));
        program.kernel("imaging::convolve").run(Grid.of(width, height), picture, filtered, width, height, pitch);

        double[] expected = new double[filtered.length];
        for (int i = 0; i < expected.length; i++) {
            expected[i] = 7;
            for (int m = 0; m < mask.length; m++) {
                int x = Math.clamp(i % width + m % 5 - 2L, 0, width - 1);
                int y = Math.clamp(i / width + m / 5 - 2L, 0, height - 1);
                expected[i] += mask[m] * Byte.toUnsignedInt(picture[y * pitch + x]);
            }
        }
        Data.assertClose(filtered, expected, 1e-5);
    }

    static void jacobi(Program program) {
        int n = 333;
        double[] f = Data.doubles(5, n, -1, 1);
        double[] u = Data.doubles(6, n, -1, 1);
        double[] next = new double[n];
        double[] change = {0};
        program.kernel("sweep").run(Grid.of(n).block(64).sharedBytes(64 * Double.BYTES), n, 0.01, f, u, next, change);

        double[] padded = new double[n + 2];
        System.arraycopy(u, 0, padded, 1, n);
        double[] expected = new double[n];
        Arrays.setAll(expected, i -> (padded[i] + padded[i + 2] + 0.01 * f[i]) / 2);
        double squares = IntStream.range(0, n)
                .mapToDouble(i -> Math.pow(expected[i] - u[i], 2))
                .sum();
        Data.assertClose(next, expected, 1e-14);
        Data.assertClose(change, new double[] {squares}, 1e-12);
    }

    static void raggedRows(Program program) {
        int[] lengths = {5, 0, 96, 1, 33, 64, 31, 77};
        int[] offsets = Data.offsets(lengths);
        int[] input = Data.ints(7, offsets[lengths.length], 0, 1000);
        int[] values = input.clone();
        int[] rounds = new int[lengths.length];
        program.kernel("smoothRows").run(Grid.ofBlocks(lengths.length).block(96), values, offsets, rounds, 10);

        for (int r = 0; r < lengths.length; r++) {
            int[] row = Arrays.copyOfRange(input, offsets[r], offsets[r + 1]);
            int taken = 0;
            for (; differ(row, smoothed(row), 10); taken++) {
                row = smoothed(row);
            }
            assertThat(Arrays.copyOfRange(values, offsets[r], offsets[r + 1])).isEqualTo(row);
            assertThat(rounds[r]).isEqualTo(taken);
        }
    }

    private static int[] smoothed(int[] ring) {
        return IntStream.range(0, ring.length)
                .map(i -> (ring[Math.floorMod(i - 1, ring.length)] + 2 * ring[i] + ring[(i + 1) % ring.length]) / 4)
                .toArray();
    }

    private static boolean differ(int[] a, int[] b, int tolerance) {
        return IntStream.range(0, a.length).anyMatch(i -> Math.abs(a[i] - b[i]) > tolerance);
    }
}
