package org.joffload.tests.gpu;

import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.joffload.DataRegion;
import org.joffload.Device;
import org.joffload.DeviceBuffer;
import org.joffload.DeviceEvent;
import org.joffload.DeviceLostException;
import org.joffload.DeviceQueue;
import org.joffload.Grid;
import org.joffload.Kernel;
import org.joffload.KernelImage;
import org.joffload.Launch;
import org.joffload.Mapping;
import org.joffload.OffloadException;
import org.joffload.OffloadRuntime;
import org.joffload.Program;
import org.joffload.tests.support.Tools;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each call of the driver fails in turn, in a program that uses most of them. */
final class FaultTest extends GpuTest {
    private static final int UNKNOWN_ERROR = 999;
    private static final int ILLEGAL_ADDRESS = 700;
    private static final Logger LOG = Logger.getLogger("org.joffload");

    @BeforeEach
    void hideTheWarningsThatFollow() {
        LOG.setLevel(Level.SEVERE);
        runtime.close();
    }

    @AfterEach
    void showWarnings() {
        LOG.setLevel(null);
    }

    @ParameterizedTest
    @ValueSource(ints = {UNKNOWN_ERROR, 2})
    void theErrorIsOursNothingLeaksAndNoArrayIsHalfOverwritten(int code) {
        long calls = total(simulator.callsDuring(() -> useMuch(ones(700_000), ones(2))));
        int failed = 0;
        for (int skip = 0; skip < calls; skip++) {
            float[] large = ones(700_000);
            float[] mapped = ones(2);
            simulator.fail("", code, skip);

            Throwable thrown = catchThrowable(() -> useMuch(large, mapped));

            String which = "call " + skip + ": " + thrown;
            assertThat(thrown == null || thrown instanceof OffloadException)
                    .as(which)
                    .isTrue();
            assertThat(large[0]).as(which).isEqualTo(large[large.length - 1]).isIn(3f, thrown == null ? 3f : 1f);
            assertThat(mapped[0]).as(which).isEqualTo(mapped[1]).isIn(5f, thrown == null ? 5f : 1f);
            assertThat(simulator.takeViolations() + simulator.liveObjects())
                    .as(which)
                    .isEmpty();
            simulator.reset();
            failed += thrown == null ? 0 : 1;
        }
        assertThat(failed).isGreaterThan(20);
    }

    private void useMuch(float[] large, float[] mapped) {
        try (OffloadRuntime fresh = open(Map.of());
                Program program = fresh.load(Tools.image(either("sm_90.cubin", "gfx90a.co")));
                Program _ = fresh.load(Tools.image(either("lifetime.cubin", "lifetime-amd.ll")));
                DeviceQueue queue = program.device().newQueue()) {
            Device first = program.device();
            DeviceBuffer buffer = first.upload(large);
            queue.fill(buffer, 3);
            queue.copy(buffer.slice(0, 2), first.allocatePinned(JAVA_FLOAT, 2));
            DeviceEvent filled = queue.record();
            Device other = fresh.device(target.backend() + ":1");
            other.queue().waitFor(filled);
            other.queue().copy(buffer.slice(0, 2), other.allocate(JAVA_FLOAT, 2));
            buffer.copyTo(MemorySegment.ofArray(large));
            try (DataRegion _ = first.map(Mapping.toFrom(mapped))) {
                program.kernel("scale").run(Grid.of(2), 2, 5f, mapped);
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"0, 10", "1G, 0"})
    void aLargeCopyIsAllOrNothingToo(String poolSize, int readsThatSucceed) {
        float[] huge = ones(10 << 20);
        try (OffloadRuntime fresh = open(Map.of("OFFLOAD_POOL_SIZE", poolSize))) {
            DeviceBuffer zeros = fresh.device().allocate(JAVA_FLOAT, huge.length);
            simulator.fail(either("cuMemcpyDtoHAsync_v2", "hipMemcpyDtoHAsync"), UNKNOWN_ERROR, readsThatSucceed);

            assertThatExceptionOfType(OffloadException.class)
                    .isThrownBy(() -> zeros.copyTo(MemorySegment.ofArray(huge)));
            assertThat(huge[0]).isOne();
            zeros.copyTo(MemorySegment.ofArray(huge));
            assertThat(huge[0] + huge[huge.length - 1]).isZero();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"0", "1G"})
    void aDeviceThatIsLostHalfWayThroughALargeCopyLeavesTheArrayAsItWas(String poolSize) {
        int[] huge = range(10 << 20);
        try (OffloadRuntime fresh = open(Map.of("OFFLOAD_POOL_SIZE", poolSize))) {
            DeviceBuffer zeros = fresh.device().allocate(JAVA_INT, huge.length);
            setLongWork(true);
            simulator.fail(either("cuEventSynchronize", "hipEventSynchronize"), ILLEGAL_ADDRESS, 10);

            assertThatExceptionOfType(DeviceLostException.class)
                    .isThrownBy(() -> zeros.copyTo(MemorySegment.ofArray(huge)));
            assertThat(Arrays.mismatch(huge, range(huge.length))).isEqualTo(-1);
        } finally {
            setLongWork(false);
        }
    }

    @Test
    void aLostDeviceKeepsItsFirstCauseInEveryCall() {
        try (OffloadRuntime fresh = open(Map.of())) {
            Device lost = fresh.device();
            Kernel trap = lost.load(KernelImage.cuda("__global__ void k() { __trap(); }"))
                    .kernel("k");
            DeviceBuffer buffer = lost.allocate(JAVA_INT, 1);
            DeviceQueue queue = lost.newQueue();
            Throwable first = catchThrowable(() -> trap.run(ONE));
            simulator.fail("", ILLEGAL_ADDRESS, 0);

            for (Runnable call : List.<Runnable>of(
                    () -> queue.fill(buffer, 1),
                    () -> buffer.toArray(JAVA_INT),
                    lost::newQueue,
                    () -> trap.run(ONE),
                    () -> loadKernels(lost))) {
                assertThatExceptionOfType(DeviceLostException.class)
                        .isThrownBy(call::run)
                        .withMessage(first.getMessage())
                        .havingRootCause()
                        .withMessageContaining("(719)");
            }
        }
    }

    @Test
    void teardownWaitsAndThenReleasesModulesMemoryStreamsAndTheContextInThatOrder() {
        OffloadRuntime fresh = open(Map.of());
        Device own = fresh.device();
        DeviceQueue queue = own.newQueue();
        Launch launch = loadKernels(own).kernel("add").bind(ONE, 1, 1, own.allocate(JAVA_INT, 1));
        queue.launch(launch);

        fresh.close();

        List<String> order = either(
                List.of(
                        "cuLaunchKernel",
                        "cuEventSynchronize",
                        "cuModuleUnload",
                        "cuMemFree_v2",
                        "cuStreamDestroy_v2",
                        "cuDevicePrimaryCtxRelease_v2"),
                List.of(
                        "hipModuleLaunchKernel",
                        "hipEventSynchronize",
                        "hipModuleUnload",
                        "hipFree",
                        "hipStreamDestroy"));
        assertThat(order.stream().map(simulator::lastCall).toList()).isSorted().doesNotContain(0L);
        assertThatIllegalStateException().isThrownBy(() -> queue.launch(launch));
    }

    private static long total(Map<String, Long> calls) {
        return calls.values().stream().mapToLong(count -> count).sum();
    }

    private static float[] ones(int count) {
        float[] values = new float[count];
        Arrays.fill(values, 1);
        return values;
    }
}
