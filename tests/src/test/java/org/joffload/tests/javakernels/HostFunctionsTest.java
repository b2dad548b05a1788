package org.joffload.tests.javakernels;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.joffload.Grid;
import org.joffload.Kernel;
import org.joffload.KernelImage;
import org.joffload.Offload;
import org.joffload.OffloadRuntime;
import org.joffload.WorkItem;
import org.joffload.conformance.PlainRun;
import org.joffload.tests.support.Target;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The host's own versions of {@link Math}'s functions, which work on several items at once. */
final class HostFunctionsTest {
    private static final int COUNT = 1 << 14;
    private static final List<String> OF_DOUBLES = List.of("exp", "log", "sin", "cos", "square");
    private static final List<String> OF_FLOATS = List.of("exp", "log", "sin", "cos", "tanh", "pow");
    private static final int DOUBLE_ULPS = 4;
    private static final double[] EDGES = {
        0,
        -0.0,
        1,
        -1,
        2,
        Math.PI,
        88.72,
        88.73,
        -87.4,
        -103.9,
        -104,
        709.7,
        709.8,
        -708.5,
        -745.1,
        -745.2,
        0x1p20,
        Float.MIN_VALUE,
        Float.MIN_NORMAL,
        Float.MAX_VALUE,
        Double.MIN_VALUE,
        Double.MAX_VALUE,
        Double.POSITIVE_INFINITY,
        Double.NEGATIVE_INFINITY,
        Double.NaN
    };

    static void functions(WorkItem item, double[] inputs, double[] doubles, float[] floats) {
        int i = item.globalX();
        double x = inputs[i];
        float f = (float) x;
        doubles[i] = Math.exp(x);
        doubles[COUNT + i] = Math.log(x);
        doubles[2 * COUNT + i] = Math.sin(x);
        doubles[3 * COUNT + i] = Math.cos(x);
        doubles[4 * COUNT + i] = Math.pow(x, 2);
        floats[i] = (float) Math.exp(f);
        floats[COUNT + i] = (float) Math.log(f);
        floats[2 * COUNT + i] = (float) Math.sin(f);
        floats[3 * COUNT + i] = (float) Math.cos(f);
        floats[4 * COUNT + i] = (float) Math.tanh(f);
        floats[5 * COUNT + i] = (float) Math.pow(f, inputs[i / EDGES.length]);
    }

    @ParameterizedTest
    @EnumSource(names = {"GCC", "CLANG"})
    void theyAreCloseToMathsAndTheSameWhereverAnItemLies(Target target) {
        double[] inputs = inputs();
        Results expected = new Results();
        Results together = new Results();
        Results alone = new Results();
        assertThat(PlainRun.of(getClass(), "functions", Grid.of(COUNT), inputs, expected.doubles, expected.floats))
                .isEmpty();

        try (OffloadRuntime runtime = Offload.open(target.settings())) {
            Kernel kernel = runtime.load(KernelImage.java(getClass())).kernel("functions");
            kernel.run(Grid.of(COUNT).block(64), inputs, together.doubles, together.floats);
            kernel.run(Grid.of(COUNT).block(1), inputs, alone.doubles, alone.floats);
        }

        PlainRun.assertSame(
                new Object[] {together.doubles, together.floats}, new Object[] {alone.doubles, alone.floats});
        assertThat(IntStream.range(0, expected.doubles.length)
                        .filter(at -> !isClose(
                                together.doubles[at],
                                expected.doubles[at],
                                DOUBLE_ULPS * Math.ulp(expected.doubles[at])))
                        .mapToObj(at -> OF_DOUBLES.get(at / COUNT) + " of " + inputs[at % COUNT]))
                .isEmpty();
        assertThat(IntStream.range(0, expected.floats.length)
                        .filter(at -> !isClose(together.floats[at], expected.floats[at], Math.ulp(expected.floats[at])))
                        .mapToObj(at -> OF_FLOATS.get(at / COUNT) + " of " + (float) inputs[at % COUNT]))
                .isEmpty();
        assertThat(IntStream.range(0, 4).mapToDouble(function -> together.doubles[function * COUNT]))
                .as("exp, log, sin and cos of 0")
                .containsExactly(1.0, Double.NEGATIVE_INFINITY, 0.0, 1.0);
    }

    private static final class Results {
        final double[] doubles = new double[OF_DOUBLES.size() * COUNT];
        final float[] floats = new float[OF_FLOATS.size() * COUNT];
    }

    /** Each edge meets each other one in {@code pow}. */
    private static double[] inputs() {
        SplittableRandom random = new SplittableRandom(1);
        DoubleStream edges = IntStream.range(0, EDGES.length * EDGES.length).mapToDouble(i -> EDGES[i % EDGES.length]);
        DoubleStream others = DoubleStream.generate(() -> switch (random.nextInt(6)) {
            case 0 -> Double.longBitsToDouble(random.nextLong());
            case 1 -> Float.intBitsToFloat(random.nextInt());
            case 2 -> random.nextDouble(-750, 750);
            case 3 -> 1 + Math.scalb(random.nextDouble(-1, 1), -random.nextInt(50));
            case 4 -> random.nextInt(1 << 20) * (Math.PI / 2);
            default -> random.nextDouble(-8, 8);
        });
        return DoubleStream.concat(edges, others).limit(COUNT).toArray();
    }

    private static boolean isClose(double actual, double expected, double tolerance) {
        return Double.compare(actual, expected) == 0
                || (expected != 0 && Double.isFinite(expected) && Math.abs(actual - expected) <= tolerance);
    }
}
