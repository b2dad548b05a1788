package org.joffload.tests.gpu;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.util.List;
import java.util.Map;
import org.joffload.DeviceBuffer;
import org.joffload.DeviceEvent;
import org.joffload.DeviceInfo;
import org.joffload.DeviceKind;
import org.joffload.DeviceQueue;
import org.joffload.Grid;
import org.joffload.Kernel;
import org.joffload.KernelImage;
import org.joffload.Launch;
import org.joffload.MemoryUsage;
import org.joffload.OffloadException;
import org.joffload.OffloadRuntime;
import org.joffload.OutOfDeviceMemoryException;
import org.joffload.conformance.Concurrently;
import org.joffload.tests.support.Tools;
import org.junit.jupiter.api.Test;

final class DriverTest extends GpuTest {
    private static final int UNKNOWN_ERROR = 999;

    @Test
    void theTwoDevicesHaveTheirOwnPropertiesAndUuids() {
        List<DeviceInfo> both = List.of(device.info(), second().info());

        assertThat(both).extracting(DeviceInfo::memoryBytes).containsExactly(8L << 30, 2L << 30);
        assertThat(both)
                .extracting(info -> info.limits().maxSharedBytes())
                .containsExactly(either(227L << 10, 64L << 10), 64L << 10);
        assertThat(both)
                .allMatch(info ->
                        info.computeUnits() > 1 && info.name().contains("imulated") && info.kind() == DeviceKind.GPU);
        assertThat(runtime.device("GPU-" + second().info().uuid().orElseThrow()))
                .isSameAs(second());
        assertThat(runtime.device("auto")).isSameAs(device);
    }

    @Test
    void theDefaultBlockComesFromOccupancyAndKeepsToLaunchBounds() {
        KernelImage image = KernelImage.cuda("""
                __global__ void loose(int* size) { *size = blockDim.x; }
                __global__ void __launch_bounds__(64) bound(int* size) { *size = blockDim.x; }""");

        // The drivers advise 768 and 256.
        assertThat(pickedBlock(device.load(image).kernel("loose"))).isEqualTo(512);
        assertThat(pickedBlock(second().load(image).kernel("loose"))).isEqualTo(256);
        Kernel bound = device.load(image).kernel("bound");
        assertThat(pickedBlock(bound)).isEqualTo(64);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> bound.run(Grid.of(65).block(65), new int[1]))
                .withMessageContaining("which is 64");
    }

    private static int pickedBlock(Kernel kernel) {
        int[] size = {0};
        kernel.run(Grid.of(2000), size);
        return size[0];
    }

    @Test
    void onlyHipLimitsTheItemsAlongAnAxis() {
        Throwable refusal =
                catchThrowable(() -> kernel("touch").bind(Grid.of(1L << 32).block(256), (Object) null));

        assertThat(String.valueOf(refusal)).contains(either("null", "4294967295 along an axis"));
    }

    @Test
    void aCopyBetweenTheDevicesIsOnePeerCopyThatWaitsForNothing() {
        DeviceBuffer here = device.upload(range(1000));
        DeviceBuffer there = second().allocate(JAVA_INT, 1000);
        DeviceQueue ours = device.queue();
        DeviceQueue theirs = second().queue();
        ours.launch(kernel("add"), items(1), 1, 5, here);
        DeviceEvent added = ours.record();

        Map<String, Long> calls = simulator.callsDuring(() -> {
            theirs.waitFor(added);
            theirs.copy(here, there);
        });

        assertThat(calls.keySet()).noneMatch(name -> name.contains("Synchronize") || name.contains("toH"));
        assertThat(calls)
                .containsEntry(either("cuMemcpyPeerAsync", "hipMemcpyPeerAsync"), 1L)
                .containsEntry(either("cuCtxEnablePeerAccess", "hipDeviceEnablePeerAccess"), 1L);
        assertThat(there.toArray(JAVA_INT)).startsWith(5, 1, 2).endsWith(999);
    }

    @Test
    void virtualThreadsUseBothDevicesAtOnce() throws Exception {
        List<Kernel> kernels = List.of(kernel("add"), loadKernels(second()).kernel("add"));

        Concurrently.run(Thread.ofVirtual(), 32, thread -> {
            int[] data = new int[1000 * thread + 1];
            for (int round = 0; round < 6; round++) {
                kernels.get((thread + round) % 2).run(ONE, 1, thread, data);
                Thread.sleep(1);
            }
            assertThat(data[0]).isEqualTo(6 * thread);
        });
    }

    @Test
    void virtualThreadsThatMakeNativeCallsOnOneQueueDoNotStarveEachOther() throws Exception {
        DeviceQueue queue = device.newQueue();
        DeviceBuffer count = device.allocate(JAVA_INT, 1);
        Launch add = kernel("add").bind(ONE, 1, 1, count);

        Concurrently.run(Thread.ofVirtual(), 16, _ -> {
            for (int round = 0; round < 50; round++) {
                queue.runNative(() -> queue.launch(add), count);
                queue.launch(add);
            }
        });

        assertThat(count.toArray(JAVA_INT)).containsExactly(1600);
    }

    @Test
    void whenTheDriverIsOutOfMemoryThePoolIsEmptiedAndThenTheUsageIsTold() {
        device.allocate(JAVA_INT, 1000).close();
        simulator.fail(either("cuMemAlloc_v2", "hipMalloc"), 2, 0);
        DeviceBuffer retried = device.allocate(JAVA_INT, 5);

        assertThat(device.memory()).isEqualTo(new MemoryUsage(retried.byteSize(), 0, 4000));
        assertThatExceptionOfType(OutOfDeviceMemoryException.class)
                .isThrownBy(() -> device.allocate(JAVA_BYTE, 8L << 30))
                .withMessageContainingAll(device.info().id(), "20 are in use");
    }

    @Test
    void withEachDriverCallFailingInTurnTheErrorIsOursAndNothingLeaks() {
        KernelImage image = Tools.image(either("sm_90.cubin", "gfx90a.co"));
        runtime.close();
        long calls = simulator.callsDuring(() -> scaleInANewRuntime(image, new float[] {1, 2})).values().stream()
                .mapToLong(count -> count)
                .sum();
        int failed = 0;
        for (int skip = 0; skip < calls; skip++) {
            float[] data = {1, 2};
            simulator.fail("", UNKNOWN_ERROR, skip);
            Throwable thrown = catchThrowable(() -> scaleInANewRuntime(image, data));

            assertThat(data).as("call %d", skip).isEqualTo(thrown == null ? new float[] {3, 6} : new float[] {1, 2});
            assertThat(thrown == null || thrown instanceof OffloadException)
                    .as("call %d: %s", skip, thrown)
                    .isTrue();
            failed += thrown == null ? 0 : 1;
            assertThat(simulator.takeViolations())
                    .as("call %d: %s", skip, thrown)
                    .isEmpty();
            assertThat(simulator.liveObjects()).as("call %d: %s", skip, thrown).isEmpty();
            simulator.reset();
        }
        assertThat(failed).isGreaterThan(20);
    }

    private void scaleInANewRuntime(KernelImage image, float[] data) {
        try (OffloadRuntime fresh = open(Map.of())) {
            fresh.load(image).kernel("scale").run(Grid.of(2), 2, 3f, data);
        }
    }
}
