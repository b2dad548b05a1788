package org.joffload.tests.programs;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.lang.foreign.MemorySegment;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.joffload.Argument;
import org.joffload.Grid;
import org.joffload.Program;

/** Physics, finance and chance. */
final class Simulations {
    private Simulations() {}

    static void nBody(Program program) {
        int n = 150;
        float dt = 0.125f;
        float softening = 0.0625f;
        float[] bodies = Data.floats(1, 4 * n, 0.1, 2);
        float[] velocities = Data.floats(2, 4 * n, -1, 1);
        float[] next = new float[4 * n];
        double[] expectedVelocities = Data.widen(velocities);
        double[] expected = Data.widen(bodies);

        program.global("softening2").copyFrom(MemorySegment.ofArray(new float[] {softening}));
        program.kernel("advance").run(Grid.of(n).block(64).sharedBytes(64 * 16), bodies, next, velocities, n, dt);

        double[] p = Data.widen(bodies);
        for (int i = 0; i < p.length; i += 4) {
            for (int j = 0; j < p.length; j += 4) {
                double distance = Math.hypot(Math.hypot(p[j] - p[i], p[j + 1] - p[i + 1]), p[j + 2] - p[i + 2]);
                for (int d = 0; d < 3; d++) {
                    expectedVelocities[i + d] +=
                            dt * p[j + 3] * (p[j + d] - p[i + d]) / Math.pow(distance * distance + softening, 1.5);
                }
            }
            for (int d = 0; d < 3; d++) {
                expected[i + d] += dt * expectedVelocities[i + d];
            }
            expectedVelocities[i + 3] = 0;
        }
        Data.assertClose(velocities, expectedVelocities, 1e-4);
        Data.assertClose(next, expected, 1e-4);
    }

    static void blackScholes(Program program) {
        int n = 301;
        double rate = 0.03;
        double volatility = 0.35;
        double[] spot = Data.doubles(3, n, 20, 40);
        double[] strike = Data.doubles(4, n, 20, 40);
        double[] years = Data.doubles(5, n, 0.5, 5);
        double[] prices = new double[2 * n];
        double[] delta = new double[n];
        double[] vega = new double[n];
        Argument market = Argument.byValue(MemorySegment.ofArray(new double[] {rate, volatility}));

        program.kernel("priceOptions")
                .run(Grid.ofBlocks(2).block(64), prices, delta, vega, spot, strike, years, market, n);

        for (int i = 0; i < n; i++) {
            double spread = volatility * Math.sqrt(years[i]);
            double discounted = strike[i] * Math.exp(-rate * years[i]);
            double d1 = Math.log(spot[i] / discounted) / spread + spread / 2;
            double d2 = d1 - spread;
            Data.assertClose(
                    new double[] {prices[2 * i], prices[2 * i + 1], delta[i], vega[i]},
                    new double[] {
                        spot[i] * normal(d1) - discounted * normal(d2),
                        discounted * normal(-d2) - spot[i] * normal(-d1),
                        normal(d1),
                        spot[i] * density(d1) * Math.sqrt(years[i])
                    },
                    1e-11);
        }
    }

    private static double density(double x) {
        return Math.exp(-x * x / 2) / Math.sqrt(2 * Math.PI);
    }

    /** The normal distribution, by its series: Java has no error function. */
    private static double normal(double x) {
        double sum = 0;
        double term = x;
        for (int odd = 3; odd < 200; odd += 2) {
            sum += term;
            term *= x * x / odd;
        }
        return 0.5 + density(x) * sum;
    }

    static void monteCarlo(Program program) {
        long seed = 0x1234_5678_9ABC_DEF0L;
        int players = 333;
        int darts = 200;

        program.kernel("throwDarts").run(Grid.of(players).block(64), seed, players, darts);

        long hits = 0;
        for (int player = 0; player < players; player++) {
            long increment = 2L * player + 1;
            long[] squares = LongStream.iterate(seed, state -> state * 6364136223846793005L + increment)
                    .skip(2)
                    .limit(2L * darts)
                    .map(state -> ((state >>> 32) * (state >>> 32)) >>> 32)
                    .toArray();
            hits += IntStream.range(0, darts)
                    .filter(i -> squares[2 * i] + squares[2 * i + 1] < 1L << 32)
                    .count();
        }
        assertThat(program.global("hits").toArray(JAVA_LONG)).containsExactly(hits);
        assertThat(program.global("blocksDone").toArray(JAVA_INT)).containsExactly(0);
        assertThat(program.global("estimate").toArray(JAVA_DOUBLE)[0])
                .isEqualTo(4.0 * hits / players / darts)
                .isCloseTo(Math.PI, within(0.05));
    }
}
