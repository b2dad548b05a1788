package org.joffload.tests.stress;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import org.joffload.DataRegion;
import org.joffload.DeviceBuffer;
import org.joffload.DeviceQueue;
import org.joffload.Kernel;
import org.joffload.Launch;
import org.joffload.Mapping;
import org.joffload.Program;
import org.joffload.conformance.Concurrently;
import org.joffload.tests.support.DeviceTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Many threads on the same objects and on their own. A native crash ends the test run. */
final class ThreadsTest extends DeviceTest {
    @ParameterizedTest
    @CsvSource({"platform, 64, 12", "virtual, 1000, 2"})
    void threadsLoadLaunchMapAndCloseTheSameAndDifferentObjects(String kind, int threads, int rounds) throws Exception {
        Kernel sharedCopy = kernel("copyInts");
        int[] sharedData = range(64);
        DeviceQueue sharedQueue = device.newQueue();
        DeviceBuffer total = device.allocate(JAVA_INT, 1);
        Launch count = kernel("add").bind(ONE, 1, 1, total);
        AtomicReference<DeviceBuffer> contested = new AtomicReference<>(device.allocate(JAVA_INT, 1));

        Concurrently.run(kind.equals("virtual") ? Thread.ofVirtual() : Thread.ofPlatform(), threads, thread -> {
            for (int round = 0; round < rounds; round++) {
                int[] own = new int[64];
                try (DataRegion _ = device.map(Mapping.to(sharedData), Mapping.from(own))) {
                    sharedCopy.run(items(64), 64, sharedData, own);
                    if ((thread + round) % 16 == 0) {
                        addThroughObjectsThatCloseEarly(thread, own);
                    } else {
                        device.queue().launch(kernel("add"), items(64), 64, thread, own);
                    }
                }
                assertThat(own[63]).isEqualTo(63 + thread);

                sharedQueue.launch(count);
                Throwable lostTheRace =
                        catchThrowable(() -> sharedQueue.launch(kernel("add"), ONE, 1, 1, contested.get()));
                assertThat(lostTheRace == null || lostTheRace instanceof IllegalStateException)
                        .as("%s", lostTheRace)
                        .isTrue();
                contested.getAndSet(device.allocate(JAVA_INT, 1)).close();
            }
        });

        assertThat(total.toArray(JAVA_INT)).containsExactly(threads * rounds);
        sharedQueue.finish();
        assertThat(device.memory().inUse()).isEqualTo(8);
        total.close();
        contested.get().close();
    }

    private void addThroughObjectsThatCloseEarly(int amount, int[] mapped) {
        try (DeviceQueue queue = device.newQueue();
                Program own = loadKernels(device)) {
            queue.launch(own.kernel("add"), items(64), 64, amount, mapped);
        }
    }

    @Test
    void anEventsCallbackMayCompileLoadAndLaunch() {
        device.queue().launch(kernel("touch"), ONE, (Object) null);

        CompletableFuture<int[]> result = device.queue().record().toFuture().thenApply(_ -> {
            int[] out = {0};
            device.load(source("KERNEL k(GLOBAL int* p) { *p = 41; }").define("FRESH", System.nanoTime()))
                    .kernel("k")
                    .run(ONE, out);
            return out;
        });

        assertThat(result.join()).containsExactly(41);
    }
}
