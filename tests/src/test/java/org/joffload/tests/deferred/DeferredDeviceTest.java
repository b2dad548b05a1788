package org.joffload.tests.deferred;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import java.lang.foreign.MemorySegment;
import java.util.Map;
import org.joffload.DeviceBuffer;
import org.joffload.DeviceEvent;
import org.joffload.HostBuffer;
import org.joffload.Mapping;
import org.joffload.MemoryUsage;
import org.joffload.OffloadRuntime;
import org.joffload.OutOfDeviceMemoryException;
import org.joffload.loader.support.Settings;
import org.joffload.spi.PluginDevice;
import org.joffload.spi.PluginMemory;
import org.joffload.spi.PluginQueue;
import org.joffload.tests.support.DeviceTest;
import org.junit.jupiter.api.Test;

/** Shows that the deferred plugin is as awkward as it claims, and tests what only such a device can. */
final class DeferredDeviceTest extends DeviceTest {
    private static final long MIB = 1 << 20;

    @Test
    void nothingRunsUntilSomeoneWaitsAndThenOnlyThatQueue() {
        DeviceBuffer buffer = device.upload(new int[] {7});
        HostBuffer waitedFor = device.allocatePinned(JAVA_INT, 1);
        HostBuffer ignored = device.allocatePinned(JAVA_INT, 1);
        device.newQueue().copy(buffer, ignored);
        device.queue().copy(buffer, waitedFor);
        DeviceEvent event = device.queue().record();
        assertThat(event.isDone()).isFalse();
        assertThat(waitedFor.segment().get(JAVA_INT, 0)).isZero();

        event.await();

        assertThat(waitedFor.segment().get(JAVA_INT, 0)).isEqualTo(7);
        assertThat(ignored.segment().get(JAVA_INT, 0)).isZero();
    }

    @Test
    void memoryReleasedUnderQueuedWorkIsPoisonedAndReported() {
        PluginDevice raw = new DeferredProvider().open(new Settings(Map.of())).open(0);
        PluginMemory memory = raw.allocatePinned(4);
        MemorySegment view = memory.hostView().orElseThrow().fill((byte) 0);
        PluginQueue queue = raw.newQueue();
        queue.fill(memory, 0, 4, 1, 4);
        memory.release();
        queue.mark(false).await();
        assertThat(view.get(JAVA_INT, 0)).isEqualTo(0xA5A5A5A5);
        queue.close();
        raw.close();

        assertThat(Violations.take()).containsExactly("Memory used after its release", "Point was never released");
    }

    @Test
    void closedMemoryCountsAsInUseUntilItsWorkHasRun() {
        DeviceBuffer buffer = device.allocate(JAVA_BYTE, 1000);
        device.queue().fill(buffer, 1);
        buffer.close();
        assertThat(device.memory().inUse()).isEqualTo(1000);
        device.queue().finish();
        assertThat(device.memory().inUse()).isZero();
    }

    @Test
    void thePoolIsEmptiedBeforeMemoryRunsOut() {
        device.allocate(JAVA_BYTE, 40 * MIB).close();
        assertThat(device.memory().pooled()).isEqualTo(40 * MIB);

        try (DeviceBuffer larger = device.allocate(JAVA_BYTE, 48 * MIB)) {
            assertThat(device.memory()).isEqualTo(new MemoryUsage(larger.byteSize(), 0, 48 * MIB));
        }
    }

    @Test
    void workThatHoldsClosedMemoryIsWaitedForBeforeMemoryRunsOut() {
        DeviceBuffer first = device.allocate(JAVA_BYTE, 40 * MIB);
        device.queue().fill(first, 1);
        first.close();

        assertThat(device.allocate(JAVA_BYTE, 40 * MIB).slice(0, 2).toArray(JAVA_BYTE))
                .containsExactly(0, 0);
    }

    @Test
    void runningOutGivesTheUsageAndLeavesTheDeviceUsable() {
        DeviceBuffer kept = device.allocate(JAVA_BYTE, 40 * MIB);
        assertThatExceptionOfType(OutOfDeviceMemoryException.class)
                .isThrownBy(() -> device.allocate(JAVA_BYTE, 40 * MIB))
                .withMessageContainingAll("deferred:0", 40 * MIB + " are in use");
        kept.close();
        assertThat(device.upload(new int[] {1}).toArray(JAVA_INT)).containsExactly(1);
    }

    @Test
    void aRegionThatDoesNotFitMapsNothing() {
        byte[] small = new byte[16];
        assertThatExceptionOfType(OutOfDeviceMemoryException.class)
                .isThrownBy(() ->
                        device.map(Mapping.to(small), Mapping.to(new byte[(int) DeferredProvider.MEMORY_BYTES + 1])));
        assertThat(device.memory().inUse()).isZero();
    }

    @Test
    void blockingModeWaitsAfterEachOperation() {
        try (OffloadRuntime blocking = open(Map.of("OFFLOAD_BLOCKING", "on"))) {
            HostBuffer host = blocking.device().allocatePinned(JAVA_INT, 1);
            blocking.device().queue().copy(blocking.device().upload(new int[] {5}), host);
            assertThat(host.segment().get(JAVA_INT, 0)).isEqualTo(5);
        }
    }
}
