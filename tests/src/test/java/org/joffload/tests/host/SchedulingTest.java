package org.joffload.tests.host;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.MemorySegment;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.joffload.DeviceBuffer;
import org.joffload.Grid;
import org.joffload.Kernel;
import org.joffload.KernelImage;
import org.joffload.OffloadRuntime;
import org.joffload.WorkItem;
import org.joffload.tests.support.DeviceTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which threads run a host kernel, and when none does. */
final class SchedulingTest extends DeviceTest {
    private static final KernelImage IMAGE = KernelImage.cuda("""
            __global__ void deep(int* sum) {
                volatile int many[1 << 20];
                for (int i = 0; i < 1 << 20; i++) many[i] = 1;
                for (int i = 0; i < 1 << 20; i++) *sum += many[i];
            }
            __global__ void meet(int count, int* arrived) {
                atomicAdd(arrived, 1);
                while (atomicAdd(arrived, 0) < count) {}
            }""");
    private static final Grid ONE = Grid.of(1).block(1);
    private static final Grid THREE_BLOCKS = Grid.ofBlocks(3).block(1);

    static final class Sizes {
        private Sizes() {}

        static void blockSize(WorkItem item, int[] out) {
            if (item.globalX() == 0) {
                out[0] = item.blockSizeX();
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"2, 128, 64", "2, 256, 128", "4, 256, 64", "2, 384, 64", "2, 640, 64", "2, 1024, 128", "2, 8192, 512"})
    void aPickedBlockLeavesNoThreadIdle(String threads, int items, int expected) {
        try (OffloadRuntime sized = open(Map.of("OFFLOAD_HOST_THREADS", threads))) {
            int[] size = {0};
            sized.load(KernelImage.java(Sizes.class)).kernel("blockSize").run(Grid.of(items), size);
            assertThat(size).containsExactly(expected);
        }
    }

    @Test
    void aKernelHasItsFullStackWhateverThreadWaitsForIt() throws InterruptedException {
        Kernel deep = device.load(IMAGE).kernel("deep");
        int[] sum = {0};

        Thread.ofPlatform().stackSize(256 << 10).start(() -> deep.run(ONE, sum)).join();

        assertThat(sum).containsExactly(1 << 20);
    }

    @Test
    void aKernelThatHasAlwaysBeenBriefGetsEveryThreadWhenItIsNot() {
        try (OffloadRuntime wide = open(Map.of("OFFLOAD_HOST_THREADS", "3"))) {
            Kernel meet = wide.load(IMAGE).kernel("meet");
            for (int round = 0; round < 3; round++) {
                for (int brief = 0; brief < 1000; brief++) {
                    meet.run(THREE_BLOCKS, 0, new int[1]);
                }
                int[] arrived = {0};
                meet.run(THREE_BLOCKS, 3, arrived);
                assertThat(arrived).containsExactly(3);
            }
        }
    }

    @Test
    void theQueueTakesWorkWhileACallerRunsItsOwnKernel() throws InterruptedException {
        Kernel meet = device.load(IMAGE).kernel("meet");
        DeviceBuffer arrived = device.allocate(JAVA_INT, 1);
        MemorySegment count = arrived.unwrap(MemorySegment.class);
        Thread caller = Thread.ofPlatform().start(() -> meet.run(ONE, 2, arrived));
        while (count.get(JAVA_INT, 0) == 0) {
            Thread.sleep(1);
        }

        device.queue().fill(arrived, 7);
        CompletableFuture<?> filled = device.queue().record().toFuture();
        device.newQueue().launch(meet, ONE, 2, arrived);

        filled.join();
        caller.join();
        assertThat(count.get(JAVA_INT, 0)).isEqualTo(7);
    }

    @Test
    void anIdleRuntimeUsesNoCpu() throws InterruptedException {
        try (OffloadRuntime wide = open(Map.of("OFFLOAD_HOST_THREADS", "3"))) {
            Kernel meet = wide.load(IMAGE).kernel("meet");
            meet.run(THREE_BLOCKS, 3, new int[1]);
            for (int brief = 0; brief < 1000; brief++) {
                meet.run(THREE_BLOCKS, 0, new int[1]);
            }
            wide.device().queue().launch(meet, ONE, 0, wide.device().upload(new int[1 << 20]));

            // A thread that spins or polls would never let two readings agree, and the test would time out.
            Map<Long, Long> before;
            do {
                before = cpuNanosOfOurThreads();
                Thread.sleep(300);
            } while (!cpuNanosOfOurThreads().equals(before));
            assertThat(before).isNotEmpty();
        }
    }

    private static Map<Long, Long> cpuNanosOfOurThreads() {
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().startsWith("joffload-"))
                .collect(Collectors.toMap(Thread::threadId, thread -> threads.getThreadCpuTime(thread.threadId())));
    }
}
