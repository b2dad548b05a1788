package org.joffload.tests.library;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.joffload.CompileException;
import org.joffload.Grid;
import org.joffload.KernelImage;
import org.joffload.tests.support.DeviceTest;
import org.junit.jupiter.api.Test;

/** Conversions and shifts that C++ leaves undefined give what PTX's cvt, shl and shr give. */
final class OutOfRangeTest extends DeviceTest {
    private static final String FILE = "out_of_range.cu";
    private static final Pattern COLUMN = Pattern.compile(" +([A-Z][A-Z_\\d]+)\\(.*");
    private static final int X = -0x12345679;
    private static final long Y = -0x123456789ABCDEF1L;

    private static final double[] REALS =
            Arrays.stream("""
                    0 1.5 -1.5 -0.5 2.5 -2.5 -1 255.9 300 -300 7e4 3e9 -3e9 5e9 1e19 -1e19 2e19 1e300 NaN Infinity -Infinity
                    2147483520 2147483647.5 -2147483648.5 4294967295.5 0x1p31 -0x1p31 0x1p32 0x1p63 -0x1p63 0x1p64 0.49999997
                    """.split("\\s+")).mapToDouble(Double::parseDouble).toArray();
    private static final long[] COUNTS = {
        0, 1, 5, 30, 31, 32, 33, 63, 64, 65, 256, -1, -64, Integer.MIN_VALUE, 1L << 32, (1L << 32) + 1
    };

    @Test
    void castsSaturate() throws IOException {
        check("casting", REALS, REALS.length, (kind, row) -> converted(kind, REALS[row]));
    }

    @Test
    void implicitConversionsSaturate() throws IOException {
        check("converting", REALS, REALS.length, (kind, row) -> converted(kind, REALS[row]));
    }

    @Test
    void aCountBeyondTheWidthShiftsEveryBitOut() throws IOException {
        check("shifting", COUNTS, COUNTS.length, (kind, row) -> shifted(kind, COUNTS[row] & 0xFFFFFFFFL));
    }

    @Test
    void overloadedShiftsKeepTheirMeaningAndWarningsCanBeOff() {
        KernelImage image = KernelImage.cuda("""
                        struct Log {
                            int* next;
                            template <class T> __device__ Log& operator<<(const T& x) { *next++ = x; return *this; }
                        };
                        struct Far { __device__ operator int() const { return 1; } };
                        enum Flag { kOn = 1 };
                        __device__ int operator>>(int, Far) { return 7; }
                        __device__ int operator>>(Flag, int n) { return n; }
                        __global__ void k(int* out, int n, float big) {
                            Log{out} << n << (1 << n) << (n >> Far()) << (kOn >> n) << big;
                        }""").options("-w");
        int[] out = new int[5];
        device.load(image).kernel("k").run(ONE, out, 33, 3e9f);

        assertThat(out).containsExactly(33, 0, 7, 33, Integer.MAX_VALUE);
    }

    @Test
    void anErrorIsAboutTheUsersText() {
        KernelImage image = KernelImage.cuda("""
                __global__ void k(int* out, float x, int n) {
                    out[0] = x;
                    out[1] = (int) x << missing;
                }""");

        assertThatExceptionOfType(CompileException.class)
                .isThrownBy(() -> device.load(image))
                .withMessageMatching("(?s).*:3:[^\n]*missing.*")
                .withMessageNotContaining("arithmetic");
    }

    private void check(String kernel, Object inputs, int rows, BiFunction<String, Integer, Long> reference)
            throws IOException {
        List<String> lines;
        try (InputStream in = getClass().getResourceAsStream(FILE)) {
            lines = new String(in.readAllBytes(), UTF_8).lines().toList();
        }
        long[] out = new long[(lines.size() + 1) * rows];
        device.load(Table.image(FILE)).kernel(kernel).run(Grid.of(rows).block(rows), rows, inputs, out);

        int head = IntStream.range(0, lines.size())
                .filter(i -> lines.get(i).startsWith("__global__ void " + kernel))
                .findFirst()
                .orElseThrow();
        for (int i = head; !lines.get(i).equals("}"); i++) {
            Matcher column = COLUMN.matcher(lines.get(i));
            if (column.matches()) {
                assertThat(Arrays.copyOfRange(out, (i + 1) * rows, (i + 2) * rows))
                        .as(column.group())
                        .containsExactly(IntStream.range(0, rows)
                                .mapToLong(row -> reference.apply(column.group(1), row))
                                .toArray());
            }
        }
    }

    private static long converted(String kind, double exact) {
        float x = (float) exact;
        return switch (kind) {
            case "S8" -> (byte) (int) x;
            case "S16" -> (short) (int) x;
            case "S32" -> (int) x;
            case "U5" -> unsigned(x, 32, 0) & 0x1F;
            case "U8" -> unsigned(x, 32, 0) & 0xFF;
            case "U16" -> unsigned(x, 32, 0) & 0xFFFF;
            case "U32" -> unsigned(x, 32, 0);
            case "S64" -> signed64(x);
            case "U64" -> unsigned(x, 64, Long.MIN_VALUE);
            case "DOUBLE_U8" -> unsigned(exact, 32, 0) & 0xFF;
            case "DOUBLE_S32" -> Double.isNaN(exact) ? Integer.MIN_VALUE : (int) exact;
            case "DOUBLE_U32" -> unsigned(exact, 32, 1L << 31);
            case "DOUBLE_S64" -> signed64(exact);
            case "DOUBLE_U64" -> unsigned(exact, 64, Long.MIN_VALUE);
            case "HALF_S32" -> (int) Float.float16ToFloat(Float.floatToFloat16(x));
            case "ROUNDED_S64" -> signed64(x + Math.copySign(0.5, x));
            case "NEAREST_S64" -> signed64(Math.rint(x));
            case "HOLDS" -> 1;
            default -> throw new AssertionError(kind);
        };
    }

    private static long signed64(double x) {
        return Double.isNaN(x) ? Long.MIN_VALUE : (long) x;
    }

    private static long unsigned(double x, int bits, long ofNan) {
        if (Double.isNaN(x)) {
            return ofNan;
        }
        BigInteger greatest = BigInteger.TWO.pow(bits).subtract(BigInteger.ONE);
        return new BigDecimal(Math.clamp(x, 0, 0x1p65))
                .toBigInteger()
                .min(greatest)
                .longValue();
    }

    private static long shifted(String kind, long count) {
        return switch (kind) {
            case "LEFT_32" -> count < 32 ? X << count : 0;
            case "LEFT_64" -> count < 64 ? Y << count : 0;
            case "RIGHT_S32" -> count < 32 ? X >> count : -1;
            case "RIGHT_U32" -> count < 32 ? Integer.toUnsignedLong(X >>> count) : 0;
            case "RIGHT_S64" -> count < 64 ? Y >> count : -1;
            case "RIGHT_U64" -> count < 64 ? Y >>> count : 0;
            case "HOLDS" -> 1;
            default -> throw new AssertionError(kind);
        };
    }
}
