package org.joffload.tests.gpu;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import java.util.Map;
import org.joffload.DeviceBuffer;
import org.joffload.DeviceGraph;
import org.joffload.DeviceQueue;
import org.joffload.Grid;
import org.joffload.Kernel;
import org.joffload.KernelFaultException;
import org.joffload.KernelImage;
import org.joffload.Launch;
import org.joffload.Mapping;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The budgets of a checked Java kernel: every call that the driver gets, once the first run is over. */
final class CheckedCallCountTest extends GpuTest {
    private static final Grid TWO = Grid.of(2).block(2);

    private final String launch = either("cuLaunchKernel", "hipModuleLaunchKernel");
    private final String wait = either("cuStreamSynchronize", "hipStreamSynchronize");
    private final String query = either("cuCtxGetCurrent", "hipGetDevice");
    private final String upload = either("cuMemcpyHtoDAsync_v2", "hipMemcpyHtoDAsync");
    private final String download = either("cuMemcpyDtoHAsync_v2", "hipMemcpyDtoHAsync");
    private final String fill = either("cuMemsetD32Async", "hipMemsetD32Async");

    private Kernel scatter;
    private DeviceBuffer places;
    private DeviceBuffer counts;

    @BeforeEach
    void load() {
        makeCurrent(device);
        scatter = device.load(KernelImage.java(CheckedKernels.class)).kernel("scatter");
        places = device.upload(new int[] {0, 1});
        counts = device.allocate(JAVA_INT, 2);
    }

    @Test
    void aRunOnBuffersIsOneLaunchAndOneWaitEvenAfterAFault() {
        Launch bound = scatter.bind(TWO, places, counts);
        Map<String, Long> budget = Map.of(launch, 1L, wait, 1L);
        assertThat(callsOfSecond(() -> scatter.run(TWO, places, counts))).isEqualTo(budget);
        assertThat(callsOfSecond(bound::run)).isEqualTo(budget);

        assertThatExceptionOfType(KernelFaultException.class)
                .isThrownBy(() -> scatter.run(TWO, places, device.allocate(JAVA_INT, 1)));

        assertThat(callsOfSecond(bound::run)).isEqualTo(budget);
        assertThat(counts.toArray(JAVA_INT)).containsExactly(6, 6);
    }

    @Test
    void aQueueAndAGraphTakeTheCallsThatTheyTakeForCudaSource() {
        assertThat(callsOfQueueAndGraph(scatter.bind(TWO, places, counts)))
                .isEqualTo(callsOfQueueAndGraph(kernel("add").bind(ONE, 1, 1, counts)))
                .doesNotContainKeys(download, fill);
    }

    private Map<String, Long> callsOfQueueAndGraph(Launch bound) {
        DeviceGraph graph = device.graph(steps -> steps.launch(bound));
        DeviceQueue queue = device.newQueue();
        return callsOfSecond(() -> {
            queue.launch(bound);
            queue.launch(graph);
            queue.finish();
            graph.run();
        });
    }

    @Test
    void aRunOnSmallArraysWaitsOnce() {
        int[] where = {63, 0};
        int[] sums = new int[64];

        assertThat(callsOfSecond(() -> scatter.run(TWO, where, sums)))
                .isEqualTo(Map.of(upload, 2L, launch, 1L, download, 1L, query, 3L, wait, 1L));
        assertThat(sums).startsWith(2, 0).endsWith(0, 2);

        assertThat(callsOfSecond(() -> scatter.run(TWO, where, Mapping.from(sums))))
                .isEqualTo(Map.of(upload, 1L, fill, 1L, launch, 1L, download, 1L, query, 3L, wait, 1L));
        assertThat(sums).startsWith(1, 0).endsWith(0, 1);
    }

    @Test
    void aMebibyteInAllIsSmallAndWhatGoesBeyondItIsCopiedApart() {
        int[] where = new int[64];
        int[] fitting = new int[(1 << 18) - where.length];
        int[] larger = new int[fitting.length + 1];
        where[1] = fitting.length - 1;

        assertThat(callsOfSecond(() -> scatter.run(TWO, where, fitting))).containsEntry(wait, 1L);
        assertThat(callsOfSecond(() -> scatter.run(TWO, where, larger))).containsEntry(wait, 2L);

        assertThat(fitting).startsWith(2, 0).endsWith(0, 2);
        assertThat(larger).startsWith(2, 0).endsWith(2, 0);
    }

    private Map<String, Long> callsOfSecond(Runnable work) {
        work.run();
        return simulator.callsDuring(work);
    }
}
