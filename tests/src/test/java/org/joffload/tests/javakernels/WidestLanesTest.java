package org.joffload.tests.javakernels;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.util.List;
import java.util.SplittableRandom;
import org.joffload.Grid;
import org.joffload.Kernel;
import org.joffload.KernelImage;
import org.joffload.Offload;
import org.joffload.OffloadRuntime;
import org.joffload.Program;
import org.joffload.WorkItem;
import org.joffload.conformance.PlainRun;
import org.joffload.tests.support.Offline;
import org.joffload.tests.support.Target;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Code for AVX-512's registers. A processor without them runs the same kernels in narrower ones. */
final class WidestLanesTest {
    private static final int COUNT = 500;
    private static final String USE_WIDEST = "widest::lanes;";

    static final class Dense {
        private Dense() {}

        static void narrowTypes(WorkItem item, byte[] bytes, short[] shorts, char[] chars, int[] ints) {
            int i = item.globalX();
            int value = bytes[i] * shorts[i] + chars[i];
            for (int round = 0; round < 3; round++) {
                value = value * 31 + (value >>> 7 ^ i) + Integer.bitCount(value) + ints[value >>> 24];
                value = value / 3 + (value << round) - (value & 0x55) * (value | 9) + Math.abs(value);
                value = Math.max(value, i) * 7 + Math.min(value, -i) * 5 + (byte) value - (short) value;
            }
            bytes[i] = (byte) value;
            shorts[i] = (short) (value >> 3);
            chars[i] = (char) (value >> 5);
        }

        static void conversions(WorkItem item, float[] floats, double[] doubles, long[] longs) {
            int i = item.globalX();
            float x = floats[i];
            double y = doubles[i];
            long z = longs[i];
            for (int round = 0; round < 3; round++) {
                x = Math.fma(x, 0.7f, (float) Math.sqrt(x * x + i)) + (float) Math.floor(x) / 3 + (float) y;
                int quotient = (int) z / (i + 1);
                y = Math.rint(y * 0.3) + Math.ceil(x) + Math.sqrt(y * y + 1) + quotient;
                z = z * 5 + (int) y + (int) (x * 1e6f) + (y > x ? 1 : 2);
            }
            floats[i] = x;
            doubles[i] = y;
            longs[i] = z;
        }

        static void uneven(WorkItem item, int[] steps) {
            int i = item.globalX();
            int taken = 0;
            for (int n = i + 1; n != 1; taken++) {
                n = n % 2 == 0 ? n / 2 : 3 * n + 1;
            }
            steps[i] = taken;
        }
    }

    static final class Streaming {
        private Streaming() {}

        static void saxpy(WorkItem item, float a, float[] x, float[] y) {
            y[item.globalX()] += a * x[item.globalX()];
        }
    }

    @Test
    void arithmeticTakesThemButNotCodeThatMostlyMovesData() {
        assertThat(HostLanesTest.sourceOf(Dense.class).split(" void block_", -1))
                .hasSize(4)
                .filteredOn(function -> function.contains(USE_WIDEST))
                .hasSize(3);
        assertThat(HostLanesTest.sourceOf(Streaming.class)).contains("lanes::").doesNotContain(USE_WIDEST);
    }

    @ParameterizedTest
    @EnumSource(names = {"GCC", "CLANG"})
    void rowsThatTakeEachWidthGiveJavasResult(Target target) {
        try (OffloadRuntime runtime = Offload.open(target.settings())) {
            Program program = runtime.load(KernelImage.java(Dense.class));
            for (String name : List.of("narrowTypes", "conversions", "uneven")) {
                Kernel kernel = program.kernel(name);
                // 32, 16 and 8 items at a time, and some left over.
                Grid grid = Grid.of(4 * 123).block(123);
                Object[] expected = argumentsOf(name);
                Object[] actual = PlainRun.copies(expected);

                assertThat(PlainRun.of(Dense.class, name, grid, expected)).isEmpty();
                kernel.run(grid, actual);

                PlainRun.assertSame(actual, expected);
            }
        }
    }

    @Test
    void theyCompileOnAProcessorThatLacksThem() {
        assumeTrue(System.getProperty("os.arch").equals("amd64"), "the compiler is not for x86-64");

        byte[] binary = Offline.compile(Target.GCC.settings(), KernelImage.java(Dense.class), "x86-64-v4");

        assertThat(Offline.inspect(KernelImage.bytes(binary)))
                .singleElement()
                .satisfies(image -> assertThat(image.kernels()).hasSize(3));
    }

    private static Object[] argumentsOf(String kernel) {
        SplittableRandom random = new SplittableRandom(1);
        byte[] bytes = new byte[COUNT];
        short[] shorts = new short[COUNT];
        char[] chars = new char[COUNT];
        float[] floats = new float[COUNT];
        for (int i = 0; i < COUNT; i++) {
            bytes[i] = (byte) random.nextInt();
            shorts[i] = (short) random.nextInt();
            chars[i] = (char) random.nextInt();
            floats[i] = random.nextFloat(-3000, 3000);
        }
        return switch (kernel) {
            case "narrowTypes" ->
                new Object[] {bytes, shorts, chars, random.ints(COUNT).toArray()};
            case "conversions" ->
                new Object[] {
                    floats,
                    random.doubles(COUNT, -50, 50).toArray(),
                    random.longs(COUNT).toArray()
                };
            default -> new Object[] {new int[COUNT]};
        };
    }
}
