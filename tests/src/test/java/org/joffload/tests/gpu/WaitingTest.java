package org.joffload.tests.gpu;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.joffload.DeviceBuffer;
import org.joffload.DeviceEvent;
import org.joffload.DeviceQueue;
import org.joffload.Launch;
import org.joffload.OffloadRuntime;
import org.joffload.tests.support.Eventually;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A wait in the driver keeps a core busy, so only a platform thread's own blocking call may wait there. */
final class WaitingTest extends GpuTest {
    private DeviceBuffer count;
    private Launch add;
    private boolean sawSleep;

    @BeforeEach
    void prepareALaunch() {
        count = device.upload(new int[1]);
        add = kernel("add").bind(ONE, 1, 1, count);
        var _ = takeBusyWaits();
    }

    @AfterEach
    void letWorkEnd() {
        setLongWork(false);
    }

    @Test
    void aFutureOfLongWorkLeavesTheCoreFree() throws InterruptedException {
        assertWaitsAsleep(() -> launchAndRecord().toFuture());
        assertThat(count.toArray(JAVA_INT)).containsExactly(1);
    }

    @Test
    void soDoesAVirtualThreadInABlockingCall() throws InterruptedException {
        assertWaitsAsleep(() -> CompletableFuture.runAsync(add::run, Thread::startVirtualThread));
        assertThat(count.toArray(JAVA_INT)).containsExactly(1);
    }

    @Test
    void soDoesAQueueOfTheHostThatWaitsForTheGpu() throws InterruptedException {
        DeviceQueue host = runtime.device("host").newQueue();
        assertWaitsAsleep(() -> {
            host.waitFor(launchAndRecord());
            return host.record().toFuture();
        });
    }

    @Test
    void soDoesAFutureWhileCommandsAreTimed(@TempDir Path folder) throws InterruptedException {
        try (OffloadRuntime timed =
                open(Map.of("OFFLOAD_PROFILE", folder.resolve("trace.json").toString()))) {
            DeviceQueue queue = timed.device().queue();
            queue.fill(timed.device().allocate(JAVA_INT, 1), 1);
            var _ = takeBusyWaits();
            assertWaitsAsleep(() -> queue.record().toFuture());
        }
    }

    @Test
    void aPlatformThreadWaitsInTheDriverAtOnceEvenWhileAFutureIsPending() throws InterruptedException {
        setLongWork(true);
        CompletableFuture<?> pending = launchAndRecord().toFuture();
        assertThat(Eventually.holds(this::aWatcherHasSlept)).isTrue();

        // No query succeeds, so this ends only if it does not wait for the watcher.
        add.run();

        assertThat(takeBusyWaits()).isPositive();
        var _ = pending.join();
        assertThat(count.toArray(JAVA_INT)).containsExactly(2);
    }

    private DeviceEvent launchAndRecord() {
        device.queue().launch(add);
        return device.queue().record();
    }

    private void assertWaitsAsleep(Supplier<CompletableFuture<?>> start) throws InterruptedException {
        setLongWork(true);
        CompletableFuture<?> ended = start.get();
        assertThat(Eventually.holds(() -> aWatcherHasSlept() || ended.isDone())).isTrue();
        assertThat(takeBusyWaits()).as("waits in the driver").isZero();
        assertThat(ended).isNotDone();

        setLongWork(false);
        var _ = ended.join();
        assertThat(takeBusyWaits()).as("waits in the driver").isZero();
    }

    /** It wakes for each poll, so one sighting must do. */
    private boolean aWatcherHasSlept() {
        sawSleep |= Thread.getAllStackTraces().keySet().stream()
                .anyMatch(
                        thread -> String.valueOf(LockSupport.getBlocker(thread)).contains("Timeline"));
        return sawSleep;
    }

    private int takeBusyWaits() {
        return simulator.driver("simTakeBusyWaits");
    }
}
