package org.joffload.tests.host;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import java.lang.foreign.MemorySegment;
import java.util.stream.Stream;
import org.joffload.Argument;
import org.joffload.DeviceBuffer;
import org.joffload.Grid;
import org.joffload.Kernel;
import org.joffload.KernelImage;
import org.joffload.Program;
import org.joffload.tests.support.DeviceTest;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

final class LanguageTest extends DeviceTest {
    static final KernelImage IMAGE = KernelImage.resource(LanguageTest.class, "language.cu");
    private static final Grid ONE = Grid.of(1);

    private Program program;

    @BeforeEach
    void load() {
        program = device.load(IMAGE);
    }

    @Test
    void globalsAreSharedWithJavaAndFreshForEachLoad() {
        program.global("weights").copyFrom(MemorySegment.ofArray(new float[] {10, 20, 30}));
        device.queue().fill(program.global("bias"), 100);
        float[] out = {0};
        program.kernel("useGlobals").run(ONE, out);

        assertThat(out).containsExactly(171.5f);
        assertThat(program.global("counter").toArray(JAVA_INT)).containsExactly(6);
        assertThat(program.global("weights").count()).isEqualTo(3);
        assertThat(program.global("origin").byteSize()).isEqualTo(8);
        assertThat(device.load(IMAGE).global("counter").toArray(JAVA_INT)).containsExactly(5);
    }

    @Test
    void aGlobalIsABufferThatLivesWithItsProgram() {
        DeviceBuffer counter = program.global("counter");
        program.kernel("index").run(ONE, counter);
        assertThat(counter.toArray(JAVA_INT)).containsExactly(4);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> program.global("fixed").copyFrom(MemorySegment.ofArray(new int[2])))
                .withMessageContaining("const");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> program.global("count"))
                .withMessageContainingAll("counter", "outer::inner::hits");
        program.close();
        assertThatIllegalStateException().isThrownBy(() -> counter.toArray(JAVA_INT));
    }

    @Test
    void kernelsAreFoundByTheirPlainNamesWhereverTheyStand() {
        assertThat(Stream.of("outer::inner::twin", "declaredFirst", "other::twin", "index", "withCLinkage")
                        .map(this::firstInt))
                .containsExactly(1, 3, 3, 4, 5);
        short[] out = {0};
        program.kernel("fromMacro").run(ONE, out);
        assertThat(out).containsExactly(29);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> program.kernel("twin"))
                .withMessageContainingAll("ambiguous", "other::twin");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> program.kernel("generic"))
                .withMessageContaining("template")
                .withMessageNotContainingAny("inComment", "inString");
    }

    @Test
    void signaturesComeFromTheCompiler() {
        Kernel kernel = program.kernel("typesFromTheCompiler");
        double[] out = new double[2];
        kernel.run(ONE, 0.1, true, 200, new long[] {2}, out);
        assertThat(out).containsExactly(2.1, 201);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> kernel.run(ONE, 0, 2, 0, null, out))
                .withMessageContaining("0 or 1");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> kernel.run(ONE, 0, 0, 256, null, out))
                .withMessageContaining("0 to 255");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> kernel.run(ONE, 0, 0, 0, new int[2], out))
                .withMessageContaining("long[]");
    }

    @Test
    void everyExternSharedArrayIsTheSameMemory() {
        float[] out = new float[3];
        program.kernel("dynamicAliases").run(Grid.of(3).block(3).sharedBytes(12), out);
        assertThat(out).containsExactly(2, 1, 0);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "-DJOFFLOAD_PORTABLE_FIBRES"})
    void barriersWorkInsideDeviceFunctions(String option) {
        int[] out = new int[3];
        device.load(IMAGE.options(option))
                .kernel("barrierInFunction")
                .run(Grid.ofBlocks(3).block(16, 8, 8), out);
        int sum = 1024 * (15 + 7 + 7) / 2;
        assertThat(out).containsExactly(sum, sum + 1024, sum + 2048);
    }

    @Test
    void barriersCountVotes() {
        int[] out = new int[6];
        program.kernel("votes").run(Grid.of(8).block(8), out);
        assertThat(out).containsExactly(3, 4, 5, 6, 0, 1);
    }

    @Test
    void everyAtomicWorksAcrossBlocks() {
        int n = 100_000;
        int[] ints = {0, 0, 0, -1, 0, 0, 0, 0};
        int[] wrapping = new int[2];
        long[] wide = {0};
        float[] single = {0};
        double[] twice = {0};
        program.kernel("atomics").run(Grid.of(n).block(100), ints, wrapping, wide, single, twice);

        assertThat(ints).containsExactly(-2 * n, 1 - n, 0xFFFFF, ~0xFFFFF, 1, 3 * n, 1, n - 1);
        assertThat(wrapping).containsExactly(n % 7, Math.floorMod(-n, 7));
        assertThat(wide).containsExactly((long) n << 32);
        assertThat(single).containsExactly(n / 2f);
        assertThat(twice).containsExactly(n / 4.0);
    }

    @Test
    void cudasOwnMathsAndTypesAreThere() {
        float[] out = new float[4];
        program.kernel("moreMaths").run(ONE, Float.NaN, out);
        assertThat(out).containsExactly(8, 13, 40, 46);
    }

    @Test
    void bitIntrinsicsAreThere() {
        int[] out = new int[4];
        program.kernel("moreBits").run(ONE, out);
        assertThat(out).containsExactly(0x6000_0000, 0x7744_1100, -3, 4);
    }

    @Test
    void aRestrictedPointerSeesWhatOtherThreadsWroteBeforeABarrier() {
        int[] out = new int[3];
        program.kernel("restrictedAcrossBarriers").run(Grid.of(3).block(3), out);
        assertThat(out).containsOnly(24);
    }

    @Test
    void sharedArraysAreAlignedForVectorsHoweverTheyAreDeclared() {
        long[] out = new long[2];
        program.kernel("sharedSpellings").run(ONE.sharedBytes(8), out);
        assertThat(out).containsExactly(0, 3);
    }

    @Test
    void eachThreadHasItsOwnCopyOfAStructArgument() {
        int[] out = new int[4];
        program.kernel("writesItsOwnCopy")
                .run(Grid.of(4).block(4), Argument.byValue(MemorySegment.ofArray(new int[2])), out);
        assertThat(out).containsExactly(0, 1, 2, 3);
    }

    @Test
    void aGridTooWideForTheThreadLoopsStillRuns() {
        for (int blocks : new int[] {1 << 21, (1 << 21) + 5}) {
            int[] out = {0};
            program.kernel("lastOfWideGrid").run(Grid.ofBlocks(blocks).block(1), out);
            assertThat(out).containsExactly(blocks - 1);
        }
    }

    private int firstInt(String kernel) {
        int[] out = {0};
        program.kernel(kernel).run(ONE, out);
        return out[0];
    }
}
