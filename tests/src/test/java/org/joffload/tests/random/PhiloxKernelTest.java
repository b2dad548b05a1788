package org.joffload.tests.random;

import static org.assertj.core.api.Assertions.assertThat;

import org.joffload.algorithms.Philox;
import org.joffload.tests.support.DeviceTest;
import org.junit.jupiter.api.Test;

/** {@link Philox} inside a kernel. */
final class PhiloxKernelTest extends DeviceTest {
    private static final long SEED = 0x299f31d0_a4093822L;
    private static final int STREAMS = 70;
    private static final int ROUNDS = 5;
    // A quarter of the ints are rejected, so neighbouring items get out of step.
    private static final int BOUND = 3 << 29;

    @Test
    void aKernelGetsTheNumbersOfTheJvm() {
        Draws expected = new Draws();
        for (int stream = 0; stream < STREAMS; stream++) {
            expected.draw(stream);
        }
        Draws drawn = new Draws();

        device.forEach(STREAMS, drawn::draw);

        assertThat(drawn.ints).isEqualTo(expected.ints);
        assertThat(drawn.bounded).isEqualTo(expected.bounded);
        assertThat(drawn.longs).isEqualTo(expected.longs).doesNotHaveDuplicates();
        assertThat(drawn.floats).isEqualTo(expected.floats);
        assertThat(drawn.doubles).isEqualTo(expected.doubles);
        for (int at = 0; at < STREAMS * ROUNDS; at++) {
            // The cosine may be 18 ulps off, and the root of the logarithm half as many. A product can double those.
            assertThat(Math.abs(drawn.gaussians[at] - expected.gaussians[at]))
                    .isLessThanOrEqualTo(2 * (18 + 9 + 2) * Math.ulp(expected.gaussians[at]));
        }
    }

    private static final class Draws {
        final int[] ints = new int[STREAMS * ROUNDS];
        final int[] bounded = new int[ints.length];
        final long[] longs = new long[ints.length];
        final float[] floats = new float[ints.length];
        final double[] doubles = new double[ints.length];
        final double[] gaussians = new double[ints.length];

        void draw(int stream) {
            // The counter carries into its upper half on the way.
            Philox random = new Philox(SEED, -stream, 0xFFFFFFFDL);
            for (int at = stream * ROUNDS; at < (stream + 1) * ROUNDS; at++) {
                ints[at] = random.nextInt();
                bounded[at] = random.nextInt(BOUND);
                longs[at] = random.nextLong();
                floats[at] = random.nextFloat();
                doubles[at] = random.nextDouble();
                gaussians[at] = random.nextGaussian();
            }
        }
    }
}
