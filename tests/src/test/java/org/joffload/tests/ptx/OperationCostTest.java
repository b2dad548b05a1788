package org.joffload.tests.ptx;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.joffload.FastMath;
import org.joffload.Grid;
import org.joffload.KernelImage;
import org.joffload.WorkItem;
import org.joffload.tests.gpu.GpuTest;
import org.joffload.tests.support.Simulator.Counts;
import org.junit.jupiter.api.Test;

/** What Java's operations run on an NVIDIA GPU. */
final class OperationCostTest extends GpuTest {
    private static final int ITEMS = 32;

    static void waves(WorkItem item, float[] values) {
        int i = item.globalX();
        float x = values[i];
        values[i] = (float) Math.sin(x) + (float) Math.tan(x) + (float) Math.pow(x, i < 5 ? 0.5f : 0.25f);
        values[i] += (int) Math.floor(x) + (float) Math.log(2);
        values[i] += (float) Math.exp(x * (x * (x * (x * (x * (x * (1 - x) - 2) - 3) - 4) - 5) - 6) - 7);
    }

    static void meet(WorkItem item, float[] floats, double[] doubles, long[] longs) {
        int i = item.globalX();
        item.atomicAdd(floats, 0, i + 1);
        item.atomicMax(floats, 1, i + 1);
        item.atomicAdd(doubles, 0, i + 1);
        item.atomicMin(doubles, 1, -i - 1);
        item.atomicMax(longs, 0, i + 1);
        item.atomicXor(longs, 1, i + 1);
    }

    static void add(WorkItem item, float addend, float[] total) {
        item.atomicAdd(total, 0, addend);
    }

    @FastMath
    static void addFast(WorkItem item, float addend, float[] total) {
        item.atomicAdd(total, 0, addend);
    }

    @Test
    void functionsOfFloatsUseNoDoublesEvenForHugeAngles() {
        float[] values = new float[ITEMS];
        IntStream.range(0, ITEMS).forEach(i -> values[i] = Math.scalb(1.1f, 4 * i));

        assertThat(countsOf("waves", values).fp64()).isZero();
    }

    @Test
    void itemsThatMeetOnAnElementRunOneAtomicEach() {
        assertThat(countsOf("meet", new float[2], new double[2], new long[2]).atomics())
                .isEqualTo(6 * ITEMS);
    }

    @Test
    void addingZeroTakesNoAtomic() {
        assertThat(countsOf("add", 0f, new float[] {1}).atomics()).isZero();
    }

    @Test
    void fastMathAddsEvenTinyFloatsWithNoLoop() {
        assertThat(countsOf("addFast", 0x1p-110f, new float[1]).atomics()).isEqualTo(ITEMS);
    }

    private Counts countsOf(String kernel, Object... arguments) {
        var _ = simulator.takeKernelCounts();
        device.load(KernelImage.java(getClass())).kernel(kernel).run(Grid.of(ITEMS), arguments);
        return simulator.takeKernelCounts().values().iterator().next();
    }
}
