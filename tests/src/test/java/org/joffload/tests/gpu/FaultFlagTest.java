package org.joffload.tests.gpu;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.joffload.DeviceBuffer;
import org.joffload.DeviceGraph;
import org.joffload.DeviceQueue;
import org.joffload.Grid;
import org.joffload.Kernel;
import org.joffload.KernelFaultException;
import org.joffload.KernelImage;
import org.joffload.OffloadException;
import org.joffload.tests.support.Eventually;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** No fault is lost or given to other work, though a record is read only when its flag is up. */
final class FaultFlagTest extends GpuTest {
    private static final int UNKNOWN_ERROR = 999;
    private static final Grid TWO = Grid.of(2).block(2);
    // More than a queue has records for, and than a device has pinned blocks for.
    private static final int MANY = 40;

    private Kernel scatter;

    @BeforeEach
    void load() {
        scatter = device.load(KernelImage.java(CheckedKernels.class)).kernel("scatter");
    }

    @AfterEach
    void letWorkEnd() {
        setLongWork(false);
    }

    @Test
    void aFaultLeavesSmallArraysAsTheyWere() {
        int[] counts = {5, 5};

        assertFaultsAt(7, () -> scatter.run(TWO, new int[] {0, 7}, counts));
        assertThat(counts).containsExactly(5, 5);

        scatter.run(TWO, new int[] {0, 0}, counts);
        assertThat(counts).containsExactly(7, 5);
    }

    @Test
    void eachBatchInFlightKeepsItsOwnFault() {
        DeviceQueue queue = device.newQueue();
        for (int round = 0; round < 2; round++) {
            int faulting = round;
            List<DeviceBuffer> places = buffers(batch -> new int[] {0, batch % 2 == faulting ? 100 + batch : 1});
            List<DeviceBuffer> counts = buffers(_ -> new int[2]);

            inBatchesAtOnce(queue, batch -> queue.launch(scatter, TWO, places.get(batch), counts.get(batch)));

            for (int batch = 0; batch < MANY; batch++) {
                DeviceBuffer result = counts.get(batch);
                if (batch % 2 == faulting) {
                    assertFaultsAt(100 + batch, () -> result.toArray(JAVA_INT));
                } else {
                    assertThat(result.toArray(JAVA_INT)).containsExactly(1, 1);
                }
            }
            assertThatExceptionOfType(KernelFaultException.class).isThrownBy(queue::finish);
        }
    }

    @Test
    void soDoesEachReplayOfAGraphThatIsBuiltOnlyTwice() {
        DeviceQueue queue = device.newQueue();
        DeviceBuffer place = device.allocate(JAVA_INT, 2);
        DeviceBuffer count = device.allocate(JAVA_INT, 2);
        DeviceGraph graph = device.graph(steps -> {
            steps.fill(count, 0);
            steps.launch(scatter, TWO, place, count);
        });
        List<DeviceBuffer> results = buffers(_ -> new int[2]);

        Map<String, Long> calls = simulator.callsDuring(() -> inBatchesAtOnce(queue, batch -> {
            queue.fill(place, batch % 2 == 0 ? 100 + batch : 1);
            queue.launch(graph);
            queue.copy(count, results.get(batch));
        }));

        assertThat(calls).containsEntry(either("cuGraph", "hipGraph") + "InstantiateWithFlags", 2L);
        for (int batch = 0; batch < MANY; batch += 2) {
            DeviceBuffer spoiled = results.get(batch);
            assertFaultsAt(100 + batch, () -> spoiled.toArray(JAVA_INT));
            assertThat(results.get(batch + 1).toArray(JAVA_INT)).containsExactly(0, 2);
        }
        assertThatExceptionOfType(KernelFaultException.class).isThrownBy(queue::finish);
    }

    @Test
    void aBatchWithTwoRecordsReportsTheEarlierFaultAndClearsBoth() {
        DeviceQueue queue = device.newQueue();
        DeviceBuffer good = device.upload(new int[] {0, 1});
        DeviceBuffer place = device.upload(new int[] {0, 9});
        DeviceBuffer ofLaunch = device.allocate(JAVA_INT, 2);
        DeviceBuffer ofGraph = device.allocate(JAVA_INT, 2);
        DeviceBuffer bad = device.upload(new int[] {0, 8});
        DeviceGraph graph = device.graph(steps -> steps.launch(scatter, TWO, place, ofGraph));
        // This holds the one record of its own that a graph can use.
        setLongWork(true);
        queue.launch(scatter, TWO, good, ofLaunch);
        var _ = queue.record();

        queue.launch(scatter, TWO, bad, ofLaunch);
        queue.launch(graph);

        assertFaultsAt(8, queue::finish);
        assertFaultsAt(8, () -> ofGraph.toArray(JAVA_INT));
        queue.copy(good, place);
        inBatchesAtOnce(queue, _ -> queue.launch(scatter, TWO, good, ofLaunch));
        queue.launch(graph);
        queue.finish();
    }

    @Test
    void eachOfManyThreadsHearsOfItsOwnFaultAlone() throws InterruptedException {
        runAndCheck(1);
        List<CompletableFuture<Void>> threads = new ArrayList<>();
        Queue<Thread> started = new ConcurrentLinkedQueue<>();
        // The waits of virtual threads are polls, so the calls pile up.
        setLongWork(true);
        for (int thread = 0; thread < MANY; thread++) {
            int place = thread % 2 == 0 ? 100 + thread : 1;
            threads.add(CompletableFuture.runAsync(
                    () -> runAndCheck(place), task -> started.add(Thread.startVirtualThread(task))));
        }
        assertThat(Eventually.holds(
                        () -> started.stream().allMatch(thread -> thread.getState() == Thread.State.WAITING)))
                .isTrue();
        setLongWork(false);
        threads.forEach(CompletableFuture::join);
    }

    private void runAndCheck(int place) {
        int[] counts = {place, place};
        if (place == 1) {
            scatter.run(TWO, new int[] {0, place}, counts);
            assertThat(counts).containsExactly(2, 2);
        } else {
            assertFaultsAt(place, () -> scatter.run(TWO, new int[] {0, place}, counts));
            assertThat(counts).containsExactly(place, place);
        }
    }

    @Test
    void whicheverCallFailsAFaultingRunThrowsAndTheNextIsUnharmed() {
        int[] bad = {0, 7};
        int[] counts = {0, 0};
        Runnable faulting = () -> assertFaultsAt(7, () -> scatter.run(TWO, bad, counts));
        faulting.run();
        long calls = simulator.callsDuring(faulting).values().stream()
                .mapToLong(count -> count)
                .sum();

        for (int skip = 0; skip < calls; skip++) {
            faulting.run();
            simulator.fail("", UNKNOWN_ERROR, skip);
            Throwable thrown = catchThrowable(() -> scatter.run(TWO, bad, counts));
            simulator.reset();

            assertThat(thrown).as("call %s", skip).isInstanceOf(OffloadException.class);
            scatter.run(TWO, new int[] {0, 1}, counts);
            assertThat(counts).as("call %s", skip).containsExactly(skip + 1, skip + 1);
            device.queue().finish();
        }
    }

    @Test
    void aRunWhoseDownloadIsRefusedThrowsAndWritesNothing() {
        int[] counts = {5, 5};
        simulator.fail(either("cuMemcpyDtoHAsync_v2", "hipMemcpyDtoHAsync"), UNKNOWN_ERROR, 0);

        assertThatExceptionOfType(OffloadException.class)
                .isThrownBy(() -> scatter.run(TWO, new int[] {0, 1}, counts))
                .withMessageContaining("DtoH");
        assertThat(counts).containsExactly(5, 5);
    }

    /** No batch is seen to end before the last has been queued. */
    private void inBatchesAtOnce(DeviceQueue queue, Consumer<Integer> work) {
        setLongWork(true);
        for (int batch = 0; batch < MANY; batch++) {
            work.accept(batch);
            var _ = queue.record();
        }
        setLongWork(false);
    }

    private List<DeviceBuffer> buffers(IntFunction<int[]> content) {
        return IntStream.range(0, MANY).mapToObj(content).map(device::upload).toList();
    }

    private static void assertFaultsAt(int index, ThrowingCallable work) {
        assertThatExceptionOfType(KernelFaultException.class)
                .isThrownBy(work)
                .withMessageContaining("Index " + index + " out of bounds for length 2");
    }
}
