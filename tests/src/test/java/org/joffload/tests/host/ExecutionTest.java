package org.joffload.tests.host;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.joffload.DataRegion;
import org.joffload.Device;
import org.joffload.DeviceBuffer;
import org.joffload.DeviceEvent;
import org.joffload.DeviceQueue;
import org.joffload.Grid;
import org.joffload.Kernel;
import org.joffload.KernelFaultException;
import org.joffload.KernelImage;
import org.joffload.Mapping;
import org.joffload.OffloadException;
import org.joffload.OffloadRuntime;
import org.joffload.Program;
import org.joffload.conformance.Concurrently;
import org.joffload.tests.support.DeviceTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

final class ExecutionTest extends DeviceTest {
    private static final Grid ONE = Grid.of(1);
    private static final Grid FOUR_BLOCKS = Grid.ofBlocks(4).block(2);

    @Test
    void blocksRunSideBySideOnEveryThread() {
        assertThat(device.info().computeUnits()).isEqualTo(Runtime.getRuntime().availableProcessors());
        try (OffloadRuntime wide = open(Map.of("OFFLOAD_HOST_THREADS", "5"))) {
            int[] arrived = {0};
            wide.load(LanguageTest.IMAGE).kernel("meet").run(Grid.ofBlocks(5).block(1), arrived);
            assertThat(arrived).containsExactly(5);
        }
    }

    @Test
    void aLaunchReturnsWhileItsKernelRunsAndOtherQueuesGoOn() {
        DeviceBuffer flag = device.allocate(JAVA_INT, 1);
        DeviceQueue spinning = device.newQueue();
        spinning.launch(compile("spin"), ONE, flag);
        DeviceEvent end = spinning.record();
        Device other = runtime.device("deferred:0");
        other.queue().waitFor(end);

        assertThat(end.isDone()).isFalse();
        assertThat(end.await(Duration.ofMillis(20))).isFalse();
        assertThat(device.upload(new int[] {3}).toArray(JAVA_INT)).containsExactly(3);
        Thread.currentThread().interrupt();
        assertThatExceptionOfType(OffloadException.class)
                .isThrownBy(end::await)
                .withCauseInstanceOf(InterruptedException.class);
        assertThat(Thread.interrupted()).isTrue();

        device.queue().fill(flag, 1);
        other.queue().finish();
        assertThat(end.isDone()).isTrue();
    }

    @Test
    void waitingVirtualThreadsLeaveTheirCarriersFree() throws Exception {
        DeviceBuffer flag = device.allocate(JAVA_INT, 1);
        DeviceQueue spinning = device.newQueue();
        spinning.launch(compile("spin"), ONE, flag);
        List<Thread> waiters = Stream.generate(() -> Thread.startVirtualThread(spinning::finish))
                .limit(1000)
                .toList();

        Thread.startVirtualThread(() -> device.queue().fill(flag, 1)).join();

        for (Thread waiter : waiters) {
            assertThat(waiter.join(Duration.ofMinutes(5))).isTrue();
        }
    }

    @Test
    void aFaultNamesItsPlaceCopiesNothingBackAndLeavesTheDeviceUsable() {
        int[] data = new int[8];
        Kernel check = compile("check");
        assertThatExceptionOfType(KernelFaultException.class)
                .isThrownBy(() -> check.run(FOUR_BLOCKS, 2, data))
                .withMessageContainingAll("kernel check", "block (2, 0, 0)", "language.cu:", "blockIdx.x != bad");
        assertThatExceptionOfType(KernelFaultException.class)
                .isThrownBy(() -> compile("trapOnFibre").run(Grid.of(4).block(4), data))
                .withMessageContainingAll("thread (2, 0, 0)", "__trap()");
        assertThat(data).containsOnly(0);

        device.queue().finish();
        check.run(FOUR_BLOCKS, -1, data);
        assertThat(data).containsOnly(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"__builtin_trap()", "abort()"})
    void otherWaysToStopAreFaultsToo(String call) {
        Kernel kernel = device.load(KernelImage.cuda("__global__ void k() { " + call + "; }"))
                .kernel("k");

        assertThatExceptionOfType(KernelFaultException.class).isThrownBy(() -> kernel.run(ONE));
    }

    @Test
    void aFunctionThatEndsWithoutItsValueIsAFault() {
        Kernel kernel = device.load(KernelImage.cuda(
                        "__device__ int f(int* p) { if (*p) return 1; }\n__global__ void k(int* p) { f(p); }"))
                .kernel("k");
        kernel.run(ONE, new int[] {1});
        assertThatExceptionOfType(KernelFaultException.class)
                .isThrownBy(() -> kernel.run(ONE, new int[] {0}))
                .withMessageContaining("kernel.cu:1: the function ended without");
    }

    @Test
    void aRegionCopiesBackNothingThatAFaultedKernelUsed() {
        int[] used = new int[8];
        int[] unrelated = new int[8];
        int[] rewritten = new int[8];
        Kernel check = compile("check");
        try (DataRegion region =
                device.map(Mapping.toFrom(used), Mapping.toFrom(unrelated), Mapping.toFrom(rewritten))) {
            check.run(FOUR_BLOCKS, -1, unrelated);
            assertThatExceptionOfType(KernelFaultException.class).isThrownBy(() -> check.run(FOUR_BLOCKS, 0, used));
            assertThatExceptionOfType(KernelFaultException.class).isThrownBy(() -> region.updateHost(used));
            assertThatExceptionOfType(KernelFaultException.class)
                    .isThrownBy(() -> check.run(FOUR_BLOCKS, 0, rewritten));
            region.updateDevice(rewritten);
            check.run(FOUR_BLOCKS, -1, rewritten);
            assertThatExceptionOfType(KernelFaultException.class).isThrownBy(region::close);
        }
        assertThat(used).containsOnly(0);
        assertThat(unrelated).containsOnly(1);
        assertThat(rewritten).containsOnly(1);
    }

    @Test
    void aFaultSpoilsOnlyWhatItsKernelWroteAndWhatIsCopiedFromThere() {
        int[] unrelated = new int[8];
        int[] derived = new int[8];
        Kernel check = compile("check");
        DeviceBuffer scratch = device.allocate(JAVA_INT, 8);
        DeviceQueue consumer = device.newQueue();
        try (DataRegion region = device.map(Mapping.toFrom(unrelated), Mapping.toFrom(derived))) {
            device.queue().launch(check, FOUR_BLOCKS, -1, unrelated);
            device.queue().launch(check, FOUR_BLOCKS, 0, scratch);
            consumer.waitFor(device.queue().record());
            consumer.copy(scratch, region.buffer(derived));
            assertThatExceptionOfType(KernelFaultException.class).isThrownBy(consumer::finish);
            assertThatExceptionOfType(KernelFaultException.class).isThrownBy(device.queue()::finish);
            assertThatExceptionOfType(KernelFaultException.class)
                    .isThrownBy(() ->
                            check.run(FOUR_BLOCKS, -1, Mapping.from(derived).always()));
            assertThatExceptionOfType(KernelFaultException.class).isThrownBy(region::close);
        }
        assertThat(unrelated).containsOnly(1);
        assertThat(derived).containsOnly(0);
    }

    @Test
    void aFaultInQueuedWorkReachesTheNextWaiterOnce() {
        int[] data = new int[8];
        DeviceQueue queue = device.newQueue();
        DataRegion region = device.map(Mapping.toFrom(data));
        queue.launch(compile("check"), FOUR_BLOCKS, 0, data);
        assertThatExceptionOfType(KernelFaultException.class).isThrownBy(region::close);
        assertThat(data).containsOnly(0);

        try (DeviceBuffer buffer = device.allocate(JAVA_INT, 8)) {
            queue.launch(compile("check"), FOUR_BLOCKS, 0, buffer);
        }
        DeviceEvent event = queue.record();
        assertThatExceptionOfType(KernelFaultException.class).isThrownBy(queue::finish);
        queue.finish();
        assertThatExceptionOfType(KernelFaultException.class).isThrownBy(event::await);
        assertThatThrownBy(event.toFuture()::join).hasCauseInstanceOf(KernelFaultException.class);
    }

    @Test
    void aFaultInAReplaySparesTheReplaysAroundIt() {
        Kernel check = compile("check");
        List<DeviceBuffer> results =
                Stream.generate(() -> device.allocate(JAVA_INT, 8)).limit(3).toList();
        for (DeviceBuffer result : results) {
            int bad = result.equals(results.get(1)) ? 0 : -1;
            device.queue().launch(device.graph(steps -> steps.launch(check, FOUR_BLOCKS, bad, result)));
        }

        assertThat(results.getFirst().toArray(JAVA_INT)).containsOnly(1);
        assertThatExceptionOfType(KernelFaultException.class)
                .isThrownBy(() -> results.get(1).toArray(JAVA_INT));
        assertThat(results.getLast().toArray(JAVA_INT)).containsOnly(1);
    }

    @Test
    void aFaultComesDownALongChainOfQueues() throws Exception {
        DeviceBuffer flag = device.allocate(JAVA_INT, 1);
        DeviceQueue first = device.newQueue();
        first.launch(compile("spin"), ONE, flag);
        first.launch(compile("check"), FOUR_BLOCKS, 0, device.allocate(JAVA_INT, 8));
        List<DeviceQueue> chain = new ArrayList<>(List.of(first));
        while (chain.size() < 300) {
            DeviceQueue next = device.newQueue();
            next.waitFor(chain.getLast().record());
            chain.add(next);
        }
        device.queue().fill(flag, 1);

        Concurrently.run(
                Thread.ofPlatform().stackSize(200 << 10),
                1,
                _ -> assertThatExceptionOfType(KernelFaultException.class).isThrownBy(chain.getLast()::finish));
    }

    @Test
    void aQueuedFaultSpoilsItsProgramsVariables() {
        Program program =
                device.load(KernelImage.cuda("__device__ int total;\n__global__ void k() { total++; __trap(); }"));
        DeviceBuffer total = program.global("total");
        device.queue().launch(program.kernel("k"), ONE);

        assertThatExceptionOfType(KernelFaultException.class).isThrownBy(() -> total.toArray(JAVA_INT));
        device.queue().fill(total, 5);
        assertThat(total.toArray(JAVA_INT)).containsExactly(5);
    }

    @Test
    void closingAProgramUnmapsItsCode() throws IOException {
        long before = mappedLibraries();
        Program program = device.load(LanguageTest.IMAGE);
        program.kernel("dynamicAliases").run(Grid.of(2).block(2).sharedBytes(8), new float[2]);
        assertThat(mappedLibraries()).isGreaterThan(before);
        program.close();
        assertThat(mappedLibraries()).isEqualTo(before);
    }

    private static long mappedLibraries() throws IOException {
        return Files.readAllLines(Path.of("/proc/self/maps")).stream()
                .filter(line -> line.contains("kernels.so"))
                .count();
    }

    private Kernel compile(String name) {
        return device.load(LanguageTest.IMAGE).kernel(name);
    }

    @Test
    void loadsAndLaunchesGoOnWhileAnotherCompileIsStuck(@TempDir Path folder) throws Exception {
        // This header is opened by the compiler alone, and a pipe makes it wait there.
        Path pipe = folder.resolve("pipe.h");
        assertThat(new ProcessBuilder("mkfifo", pipe.toString()).start().waitFor())
                .isZero();
        CompletableFuture<Program> stuck =
                CompletableFuture.supplyAsync(() -> device.load(source("").options("-Wp,-imacros," + pipe)));

        try (OutputStream _ = Files.newOutputStream(pipe)) {
            int[] out = {0};
            device.load(source("KERNEL k(GLOBAL int* p) { *p = 5; }").define("FRESH", System.nanoTime()))
                    .kernel("k")
                    .run(ONE, out);

            assertThat(out).containsExactly(5);
            assertThat(stuck).isNotDone();
            runtime.close();
        }
        assertThatThrownBy(stuck::join).hasCauseInstanceOf(IllegalStateException.class);
    }
}
