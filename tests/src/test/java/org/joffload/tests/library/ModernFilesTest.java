package org.joffload.tests.library;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.within;

import java.util.function.Function;
import org.joffload.CompileException;
import org.joffload.Grid;
import org.joffload.Program;
import org.joffload.tests.support.DeviceTest;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What nvcc, GNU C++, Thrust and PyTorch give today's files. The types are checked by the file's own assertions. */
final class ModernFilesTest extends DeviceTest {
    private Program program;

    @BeforeEach
    void load() {
        program = device.load(Table.image("modern.cu"));
    }

    private int[] run(String kernel, int results) {
        int[] out = new int[results];
        program.kernel(kernel).run(ONE, out);
        return out;
    }

    @Test
    void theLanguageMeansWhatItDoesToNvcc() {
        long[] longs = new long[4];
        program.kernel("longs").run(ONE, longs);

        assertThat(longs).containsExactly(1, 1L << 40, -5, Long.MAX_VALUE);
        assertThat(run("defaulted", 2)).containsExactly(1, 1);
        assertThat(run("gnu", 4)).containsExactly(11, 12, 8, 5);
        assertThat(run("halfRelations", 1)).containsExactly(4);
    }

    @Test
    void theUsersNamesAreNotTakenForALibrarys() {
        float[] out = new float[1];
        program.kernel("ownNames").run(ONE, new float[] {100, 200, 300}, out);

        assertThat(out).containsExactly(100 + 600 + 16 + 7);
    }

    @Test
    void thrustsComplexNumbersAndPairsWork() {
        double[] out = new double[30];
        program.kernel("complexFunctions").run(ONE, new double[] {1, 2, 3, 4}, out);

        double[] expected = {
            -5, 10, 0.44, 0.08, 1, -2, 1, -2, 1, 2, 1, 2, -3, 4, 1, 2, 1, 2, 1, 2, 1, 2, 1, 2, 1, 2, 1, 2, 0, 2
        };
        assertThat(out).containsExactly(expected, within(1e-13));
        assertThat(run("pairs", 1)).containsExactly(531);
    }

    @Test
    void pyTorchsTypesWorkWithoutItsHeaders() {
        checkScaling("at::Half", Float::floatToFloat16, 0x1p-10f);
        checkScaling("c10::BFloat16", value -> (short) (Float.floatToIntBits(value) >> 16), 0x1p-7f);

        float[] data = {0, 1, 2, 3, 4, 0};
        program.kernel("transposed").run(ONE, data);
        assertThat(data).containsExactly(0, 1, 2, 3, 4, 5);
    }

    private void checkScaling(String type, Function<Float, Short> bits, float epsilon) {
        short[] data = {bits.apply(2f), bits.apply(-1f), bits.apply(4f)};
        short[] sums = new short[2];
        program.kernel("scale<" + type + ">").run(Grid.of(2).block(2), data, 1.5f, sums, data.length);

        assertThat(data).containsExactly(bits.apply(4f), bits.apply(-epsilon), bits.apply(7f));
        assertThat(sums).containsExactly(bits.apply(4.5f), bits.apply(2f));
    }

    @Test
    void floatsOfEightBitsRoundToEvenAndSaturate() {
        byte[] bits = new byte[8];
        float[] back = new float[8];
        program.kernel("eightBits").run(Grid.of(4).block(4), new float[] {1.0625f, -1.375f, 1e9f, 0x1p-9f}, bits, back);

        assertThat(bits).containsExactly(0x38, 0x3C, 0xBB, 0xBE, 0x7E, 0x7B, 0x01, 0x18);
        assertThat(back).containsExactly(1, 1, -1.375f, -1.5f, 448, 57344, 0x1p-9f, 0x1p-9f);
    }

    @Test
    void anUnknownTypeHindersOnlyTheKernelsThatUseIt() {
        program = device.load(Table.image("unknown_types.cu"));

        assertThat(run("besideUnknownTypes", 2)).containsExactly(3, 8 + 512 + 8 + 8);
        assertThatExceptionOfType(CompileException.class)
                .isThrownBy(() -> program.kernel("withUnknownType"))
                .withMessageContainingAll("geometry::Mesh", "unknown_types.cu:", "includePath");
    }
}
