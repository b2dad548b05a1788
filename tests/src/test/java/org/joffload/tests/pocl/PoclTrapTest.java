package org.joffload.tests.pocl;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import java.util.Map;
import org.joffload.DeviceBuffer;
import org.joffload.DeviceLostException;
import org.joffload.DeviceQueue;
import org.joffload.Grid;
import org.joffload.Kernel;
import org.joffload.KernelImage;
import org.joffload.OffloadRuntime;
import org.joffload.tests.support.DeviceTest;
import org.junit.jupiter.api.Test;

final class PoclTrapTest extends DeviceTest {
    private static final KernelImage IMAGE = KernelImage.openCl("""
            kernel void store(global int* out, long index) { out[index] = 7; }
            kernel void hoard(global int* data) {
                int kept[1 << 20];
                int item = get_local_id(0);
                kept[data[item]] = item;
                barrier(CLK_GLOBAL_MEM_FENCE);
                data[item] = kept[data[item + 1]];
            }""");
    private static final Grid GRID = Grid.of(4096).block(256);

    @Test
    void aTrapLosesTheDeviceToItsRuntimeAlone() {
        Kernel store = device.load(IMAGE).kernel("store");
        DeviceBuffer other = device.allocate(JAVA_INT, 1);
        try (OffloadRuntime second = open(Map.of())) {
            Kernel unharmed = second.device().load(IMAGE).kernel("store");

            assertThatExceptionOfType(DeviceLostException.class)
                    .isThrownBy(() -> store.run(GRID, new int[0], 0L))
                    .withMessageContainingAll("kernel store", "null pointer");

            assertThatExceptionOfType(DeviceLostException.class).isThrownBy(() -> store.run(GRID, other, 0L));
            assertThatExceptionOfType(DeviceLostException.class).isThrownBy(() -> other.toArray(JAVA_INT));
            int[] out = {0};
            unharmed.run(GRID, out, 0L);
            assertThat(out).containsExactly(7);
        }
    }

    @Test
    void workThatIsQueuedBehindATrapEnds() {
        Kernel store = device.load(IMAGE).kernel("store");
        DeviceBuffer out = device.allocate(JAVA_INT, 1);
        DeviceQueue queue = device.newQueue();
        queue.launch(store, GRID, out, 1L << 58);
        queue.launch(store, GRID, out, 0L);

        assertThatExceptionOfType(DeviceLostException.class)
                .isThrownBy(queue::finish)
                .withMessageContaining("illegal memory access");
    }

    @Test
    void aFrameFarLargerThanTheStackOverflowsIt() {
        Kernel hoard = device.load(IMAGE).kernel("hoard");

        assertThatExceptionOfType(DeviceLostException.class)
                .isThrownBy(() -> hoard.run(Grid.of(256).block(256), new int[257]))
                .withMessageContaining("stack overflow");
    }
}
