package org.joffload.tests.gpu;

import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.logging.Logger;
import java.util.stream.IntStream;
import org.joffload.Device;
import org.joffload.DeviceBuffer;
import org.joffload.DeviceGraph;
import org.joffload.DeviceLostException;
import org.joffload.DeviceQueue;
import org.joffload.Grid;
import org.joffload.HostBuffer;
import org.joffload.Kernel;
import org.joffload.KernelFaultException;
import org.joffload.KernelImage;
import org.joffload.OffloadException;
import org.joffload.OffloadRuntime;
import org.joffload.Program;
import org.joffload.WorkItem;
import org.joffload.tests.support.Eventually;
import org.joffload.tests.support.Tools;
import org.junit.jupiter.api.Test;

/** What a graph asks of the driver. */
final class NativeGraphTest extends GpuTest {
    private static final int UNKNOWN_ERROR = 999;

    @Test
    void aReplayOfAHundredKernelsIsOneGraphLaunchAndAllocatesNothing() {
        makeCurrent(device);
        DeviceBuffer count = device.allocate(JAVA_INT, 1);
        Kernel increment = device.load(KernelImage.java(Kernels.class)).kernel("increment");
        DeviceGraph graph = device.graph(steps -> {
            for (int step = 0; step < 50; step++) {
                steps.launch(kernel("add"), ONE, 1, 1, count.slice(0, 1));
                steps.launch(increment, ONE, 0, count);
            }
        });
        DeviceQueue queue = device.queue();
        assertThat(simulator.callsDuring(() -> queue.launch(graph)))
                .containsEntry(either("cuGraphAddKernelNode_v2", "hipGraphAddKernelNode"), 100L)
                .containsEntry(call("InstantiateWithFlags"), 1L);

        assertThat(simulator.callsDuring(() -> IntStream.range(0, 200).forEach(_ -> queue.launch(graph))))
                .isEqualTo(Map.of(either("cuCtxGetCurrent", "hipGetDevice"), 200L, call("Launch"), 200L));
        assertThat(count.toArray(JAVA_INT)).containsExactly(201 * 100);

        ThreadMXBean thread = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long least = Long.MAX_VALUE;
        for (int round = 0; round < 5; round++) {
            long before = thread.getCurrentThreadAllocatedBytes();
            for (int replay = 0; replay < 10; replay++) {
                queue.launch(graph);
            }
            least = Math.min(least, thread.getCurrentThreadAllocatedBytes() - before);
        }
        assertThat(least).isZero();
    }

    @Test
    void aQueuesGraphGoesWithTheQueueOrTheGraphAndBeforeItsModule() throws InterruptedException {
        Program program = loadKernels(device);
        DeviceGraph graph = device.graph(steps -> steps.launch(program.kernel("touch"), ONE, (Object) null));
        assertThat(liveExecutables()).isZero();
        DeviceQueue first = device.newQueue();
        first.launch(graph);
        graph.run();
        assertThat(liveExecutables()).isEqualTo(2);

        first.close();
        assertThat(Eventually.holdsAfterCollections(() -> liveExecutables() == 1))
                .isTrue();
        program.close();
        graph.close();
        assertThat(Eventually.holdsAfterCollections(
                        () -> simulator.liveObjects().lines().noneMatch(line -> line.matches(".*(graph|module).*"))))
                .isTrue();
    }

    @Test
    void aForgottenGraphIsReclaimedWithWhatOnlyItKept() throws InterruptedException {
        DeviceBuffer count = device.allocate(JAVA_INT, 1);
        DeviceGraph kept = device.graph(steps -> steps.copy(device.upload(new int[] {7}), count));
        replayAndForget();
        assertThat(Eventually.holdsAfterCollections(() -> device.memory().inUse() == 8
                        && simulator.liveObjects().lines().noneMatch(line -> line.matches(".*(graph|module).*"))))
                .isTrue();
        kept.run();
        assertThat(count.toArray(JAVA_INT)).containsExactly(7);
    }

    private void replayAndForget() {
        Kernel add = loadKernels(device).kernel("add");
        device.queue().launch(device.graph(steps -> steps.launch(add, ONE, 1, 1, device.allocate(JAVA_INT, 100))));
    }

    @Test
    void afterAnyCallFailsTheNextReplayWorksAndNothingLeaks() {
        runtime.close();
        List<String> calls = List.of(
                call("Create"),
                either("cuGraphAddKernelNode_v2", "hipGraphAddKernelNode"),
                either("cuGraphAddMemcpyNode", "hipGraphAddMemcpyNode1D"),
                call("AddMemsetNode"),
                call("InstantiateWithFlags"),
                call("Launch"),
                call("ExecDestroy"),
                call("Destroy"));
        for (String failing : calls) {
            try (OffloadRuntime fresh = open(Map.of())) {
                Program program = fresh.load(Tools.image(either("sm_90.cubin", "gfx90a.co")));
                DeviceBuffer data = program.device().allocate(JAVA_FLOAT, 1);
                HostBuffer result = program.device().allocatePinned(JAVA_FLOAT, 1);
                DeviceGraph graph = program.device().graph(steps -> {
                    steps.fill(data, 2);
                    steps.launch(program.kernel("scale"), Grid.of(1), 1, 3f, data);
                    steps.copy(data, result);
                });
                simulator.fail(failing, UNKNOWN_ERROR, 0);
                if (!failing.endsWith("Destroy")) {
                    assertThatExceptionOfType(OffloadException.class)
                            .isThrownBy(graph::run)
                            .withMessageContaining(failing + " failed");
                    assertThat(data.toArray(JAVA_FLOAT)).containsExactly(0);
                }
                graph.run();
                assertThat(result.segment().toArray(JAVA_FLOAT)).containsExactly(6);
            }
            assertThat(simulator.takeViolations() + simulator.liveObjects())
                    .as(failing)
                    .isEmpty();
        }
    }

    @Test
    void aQueueThatLosesItsFaultRecordStillHearsOfFaults() {
        DeviceBuffer count = device.allocate(JAVA_INT, 1);
        Kernel increment = device.load(KernelImage.java(Kernels.class)).kernel("increment");
        DeviceGraph graph = device.graph(steps -> steps.launch(increment, ONE, 1, count));
        simulator.fail(either("cuMemcpyDtoHAsync_v2", "hipMemcpyDtoHAsync"), UNKNOWN_ERROR, 0);
        assertThat(catchThrowable(graph::run)).isExactlyInstanceOf(OffloadException.class);
        assertThatExceptionOfType(KernelFaultException.class).isThrownBy(graph::run);
    }

    @Test
    void aTrapInAGraphLosesTheDevice() {
        Kernel trap = device.load(KernelImage.cuda("__global__ void k() { __trap(); }"))
                .kernel("k");
        DeviceGraph graph = device.graph(steps -> steps.launch(trap, ONE));
        assertThatExceptionOfType(DeviceLostException.class).isThrownBy(graph::run);
        assertThatExceptionOfType(DeviceLostException.class).isThrownBy(graph::run);
    }

    @Test
    void aGraphOfTheSecondDeviceRunsWhileTheFirstIsCurrent() {
        var _ = device.allocate(JAVA_INT, 1);
        DeviceBuffer there = second().allocate(JAVA_INT, 2);
        second().graph(steps -> {
                    steps.fill(there.slice(0, 1), 4);
                    steps.copy(there.slice(0, 1), there.slice(1, 1));
                })
                .run();
        assertThat(there.toArray(JAVA_INT)).containsExactly(4, 4);
    }

    @Test
    void eachReplayIsLoggedAndBlockingLaunchesTheStepsThemselves() {
        Logger log = Logger.getLogger("org.joffload");
        List<String> lines = new ArrayList<>();
        log.setFilter(entry -> !lines.add(entry.getMessage()));
        try {
            assertThat(replayWith("off")).containsKey(call("Launch"));
            assertThat(lines).hasSize(3).first().asString().startsWith("replay a graph of 2 steps on");
            List<String> ofSteps = List.copyOf(lines.subList(1, 3));
            lines.clear();
            assertThat(replayWith("on").keySet()).noneMatch(name -> name.contains("Graph"));
            assertThat(lines).isEqualTo(ofSteps);
            assertThat(String.join("\n", lines)).containsSubsequence("launch add over", "read 4 bytes");
        } finally {
            log.setFilter(null);
        }
    }

    private Map<String, Long> replayWith(String blocking) {
        try (OffloadRuntime own = open(Map.of("OFFLOAD_INFO", "launch,copy", "OFFLOAD_BLOCKING", blocking))) {
            Device same = own.device();
            DeviceBuffer count = same.allocate(JAVA_INT, 1);
            DeviceGraph graph = same.graph(steps -> {
                steps.launch(loadKernels(same).kernel("add"), ONE, 1, 1, count);
                steps.copy(count, same.allocatePinned(JAVA_INT, 1));
            });
            return simulator.callsDuring(graph::run);
        }
    }

    private String call(String name) {
        return either("cuGraph", "hipGraph") + name;
    }

    private long liveExecutables() {
        return simulator
                .liveObjects()
                .lines()
                .filter(line -> line.startsWith("executable graph"))
                .count();
    }

    static final class Kernels {
        private Kernels() {}

        static void increment(WorkItem item, int index, int[] values) {
            values[index + item.globalX()]++;
        }
    }
}
