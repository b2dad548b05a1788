package org.joffload.tests.amdgpu;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.joffload.DeviceBuffer;
import org.joffload.DeviceQueue;
import org.joffload.tests.gpu.GpuTest;
import org.junit.jupiter.api.Test;

/** HIP's own calls on our objects. */
final class HipHandleTest extends GpuTest {
    @Test
    void nativeCallsRunOnTheirDeviceAndTakeTheirPlaceInTheQueue() {
        DeviceBuffer buffer = second().allocate(JAVA_INT, 3);
        DeviceQueue queue = second().newQueue();
        MemorySegment middle = buffer.slice(1, 1).unwrap(MemorySegment.class);

        queue.fill(buffer, 1);
        queue.runNative(
                () -> {
                    assertThat(currentDevice()).isEqualTo(1).isEqualTo(second().unwrap(Integer.class));
                    assertThat(simulator.driver("hipMemsetD32Async", middle, 7, 1L, queue.unwrap(MemorySegment.class)))
                            .isZero();
                },
                buffer);

        assertThat(buffer.toArray(JAVA_INT)).containsExactly(1, 7, 1);
        assertThat(currentDevice()).isZero();
        assertThatIllegalArgumentException()
                .isThrownBy(() -> device.wrap(middle, JAVA_INT, 1))
                .withMessageContaining("belongs to amdgpu:1");
        assertThat(runtime.device("hip:1")).isSameAs(second());
    }

    @Test
    void ourErrorsAreNotLeftForOtherLibrariesToFind() {
        simulator.fail("hipMalloc", 2, 0);

        assertThat(device.allocate(JAVA_INT, 1).count()).isOne();
        assertThat(simulator.driver("hipGetLastError")).isZero();
    }

    private int currentDevice() {
        MemorySegment number = Arena.ofAuto().allocate(JAVA_INT);
        assertThat(simulator.driver("hipGetDevice", number)).isZero();
        return number.get(JAVA_INT, 0);
    }
}
