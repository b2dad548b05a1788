package org.joffload.tests.gpu;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.logging.Logger;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.joffload.DeviceBuffer;
import org.joffload.DeviceGraph;
import org.joffload.DeviceQueue;
import org.joffload.Grid;
import org.joffload.Kernel;
import org.joffload.KernelImage;
import org.joffload.Launch;
import org.joffload.OffloadRuntime;
import org.joffload.tests.deferred.DeferredProvider;
import org.joffload.tests.support.Tools;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

final class CallCountTest extends GpuTest {
    private static final Pattern QUERY =
            Pattern.compile(".*(GetAttribute|Occupancy|Properties|TotalMem|GetName|GetUuid|Version).*");

    private final AtomicLong compiled = new AtomicLong();
    private final Logger log = Logger.getLogger("org.joffload");

    @Test
    void tenThousandLaunchesAreThatManyLaunchesAndNothingElse() {
        DeviceBuffer count = device.allocate(JAVA_INT, 1);
        Kernel add = kernel("add");
        DeviceQueue queue = device.queue();
        queue.launch(add, ONE, 1, 0, count);

        Map<String, Long> calls = simulator.callsDuring(() -> IntStream.range(0, 10_000)
                .forEach(_ -> queue.launch(program().kernel("add"), Grid.of(1), 1, 1, count)));

        assertThat(calls).isEqualTo(Map.of(either("cuLaunchKernel", "hipModuleLaunchKernel"), 10_000L));
        assertThat(count.toArray(JAVA_INT)).containsExactly(10_000);
    }

    @Test
    void aLaunchThatIsWaitedForNeedsNoEvent() {
        Launch launch = kernel("add").bind(ONE, 0, 0, null);
        DeviceGraph graph = device.graph(steps -> steps.launch(launch));
        graph.run();
        Map<String, Long> calls = simulator.callsDuring(() -> {
            launch.run();
            graph.run();
        });
        assertThat(calls)
                .isEqualTo(Map.of(
                        either("cuCtxGetCurrent", "hipGetDevice"),
                        1L,
                        either("cuLaunchKernel", "hipModuleLaunchKernel"),
                        1L,
                        either("cuGraphLaunch", "hipGraphLaunch"),
                        1L,
                        either("cuStreamSynchronize", "hipStreamSynchronize"),
                        2L));
    }

    @Test
    void aThreadWhoseContextAnotherLibraryHasChangedIsRefusedOnceAndThenAsks() {
        DeviceBuffer count = device.allocate(JAVA_INT, 1);
        Launch launch = kernel("add").bind(ONE, 1, 1, count);
        String launchCall = either("cuLaunchKernel", "hipModuleLaunchKernel");
        launch.run();
        try {
            makeCurrent(second());
            assertThat(simulator.callsDuring(launch::run)).containsEntry(launchCall, 2L);
            assertThat(simulator.callsDuring(launch::run)).containsEntry(launchCall, 1L);
        } finally {
            makeCurrent(device);
        }
        assertThat(count.toArray(JAVA_INT)).containsExactly(3);
    }

    @Test
    void aBoundLaunchAllocatesNothing() {
        Launch launch = kernel("add").bind(ONE, 0, 0, null);
        DeviceQueue queue = device.queue();
        ThreadMXBean thread = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long least = Long.MAX_VALUE;
        for (int round = 0; round < 5; round++) {
            long before = thread.getCurrentThreadAllocatedBytes();
            for (int i = 0; i < 1000; i++) {
                queue.launch(launch);
            }
            least = Math.min(least, thread.getCurrentThreadAllocatedBytes() - before);
            queue.finish();
        }
        assertThat(least).isZero();
    }

    @Test
    void aSecondLoadLaunchesAndTeardownParseAndQueryNothing() {
        for (Supplier<KernelImage> image :
                List.<Supplier<KernelImage>>of(() -> Tools.image("nested.offload"), () -> Tools.image("kernels.cu"))) {
            OffloadRuntime own = open(Map.of("OFFLOAD_CACHE_SIZE", "0"));
            Runnable loadAndRun = () -> own.load(image.get()).kernel("scale").run(Grid.of(1), 1, 2f, new float[1]);
            long atStart = readsAndCompiles();
            assertThat(simulator.callsDuring(loadAndRun).keySet()).anyMatch(QUERY.asMatchPredicate());
            long afterFirst = readsAndCompiles();

            Map<String, Long> again = simulator.callsDuring(() -> {
                loadAndRun.run();
                own.close();
            });

            assertThat(again).containsEntry(either("cuModuleUnload", "hipModuleUnload"), 2L);
            assertThat(again.keySet()).noneMatch(QUERY.asMatchPredicate());
            assertThat(readsAndCompiles()).isEqualTo(afterFirst).isGreaterThan(atStart);
        }
    }

    @BeforeEach
    void takeTheContext() {
        makeCurrent(device);
    }

    @BeforeEach
    void countCompiles() {
        System.setProperty("offload.info", "compile");
        log.setFilter(entry -> {
            compiled.addAndGet(entry.getMessage().contains("compiled for") ? 1 : 0);
            return false;
        });
    }

    @AfterEach
    void stopCounting() {
        System.clearProperty("offload.info");
        log.setFilter(null);
    }

    private long readsAndCompiles() {
        return DeferredProvider.inspections() + compiled.get();
    }
}
