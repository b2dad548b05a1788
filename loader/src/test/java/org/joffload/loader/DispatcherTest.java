package org.joffload.loader;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.Map;
import org.joffload.CompileException;
import org.joffload.Device;
import org.joffload.DeviceBuffer;
import org.joffload.DeviceEvent;
import org.joffload.DeviceQueue;
import org.joffload.Grid;
import org.joffload.ImageException;
import org.joffload.Kernel;
import org.joffload.KernelImage;
import org.joffload.Launch;
import org.joffload.Offload;
import org.joffload.OffloadRuntime;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

final class DispatcherTest extends LoggedTest {
    private static final KernelImage SOURCE = KernelImage.cuda("");

    private OffloadRuntime runtime;

    @BeforeEach
    void open() {
        runtime = Offload.open(Map.of("OFFLOAD_DEVICE", "card:0,host"));
    }

    @AfterEach
    void close() {
        FakeDevice.duringHandles = () -> {};
        runtime.close();
    }

    @ParameterizedTest
    @CsvSource({
        "card/INTERMEDIATE/9 card/EXACT/0 card/COMPATIBLE/9, card/EXACT/0",
        "card/INTERMEDIATE/9 card/COMPATIBLE/1 card/COMPATIBLE/2 host/EXACT/0, card/COMPATIBLE/2",
        "card/INTERMEDIATE/0, card/INTERMEDIATE/0"
    })
    void theBestImageWinsWhereverItStands(String targets, String best) {
        runtime.load(SOURCE, binary(targets));
        assertThat(FakeProviders.CALLS).endsWith("load " + best);
    }

    @Test
    void aProgramGoesToTheFirstSelectedDeviceThatAnImageFits() {
        assertThat(runtime.load(binary("portable/EXACT/0 host/COMPATIBLE/0"))
                        .device()
                        .info()
                        .id())
                .isEqualTo("host:0");
    }

    @Test
    void anErrorNeverMovesWorkToAnotherDevice() {
        assertThatExceptionOfType(CompileException.class)
                .isThrownBy(() -> runtime.load(SOURCE, binary("host/EXACT/0")))
                .withMessage("no source compiles on card");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aQueueIsNotReleasedWhileItsPluginIsAskedForHandles(boolean closesRuntime) throws InterruptedException {
        DeviceQueue queue = runtime.device().newQueue();
        Thread closer = Thread.ofPlatform().unstarted(closesRuntime ? runtime::close : queue::close);
        FakeDevice.duringHandles = () -> {
            closer.start();
            while (closer.getState() == Thread.State.RUNNABLE) {
                Thread.onSpinWait();
            }
        };

        assertThat(queue.unwrap(String.class)).isEqualTo("the queue's handle");
        closer.join();

        assertThat(FakeProviders.CALLS.subList(0, FakeProviders.CALLS.indexOf("handles")))
                .doesNotContain("close queue");
        assertThat(FakeProviders.CALLS).contains("close queue");
    }

    @Test
    void whenNothingFitsEveryReasonIsListed() {
        assertThatExceptionOfType(ImageException.class)
                .isThrownBy(() -> runtime.load(binary("x")))
                .withMessage("""
                no image fits a device of OFFLOAD_DEVICE=card:0,host:
                  bytes (fake binary for x) on card:0: it is not for card
                  bytes (fake binary for x) on host:0: it is not for host""");
        assertThatExceptionOfType(ImageException.class)
                .isThrownBy(() -> runtime.load(KernelImage.bytes(new byte[3])))
                .withMessageContaining("not a binary that");
    }

    @Test
    void aBinaryIsReadOnceHoweverOftenItIsLoaded() {
        runtime.load(binary("card/EXACT/0"));
        runtime.load(binary("card/EXACT/0"));
        assertThat(FakeProviders.CALLS).containsOnlyOnce("inspect");
    }

    @Test
    void aParameterOfWhichOnlyTheSizeIsKnownTakesExactlyThatUnconverted() {
        Kernel kernel = runtime.load(binary("card/EXACT/0")).kernel("k");
        DeviceBuffer buffer = runtime.device().allocate(JAVA_INT, 2);
        kernel.run(Grid.of(1), null, 1f, buffer.slice(1, 1));

        assertThat(FakeDevice.lastLaunch.values().get(JAVA_INT_UNALIGNED, 8)).isEqualTo(Float.floatToRawIntBits(1));
        assertThat(FakeDevice.lastLaunch.values().get(JAVA_LONG_UNALIGNED, 16)).isEqualTo(buffer.address() + 4);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> kernel.run(Grid.of(1), null, 1L, 1L))
                .withMessageContaining("exactly 4 bytes");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> kernel.run(Grid.of(1), null, 1, 1))
                .withMessageContaining("exactly 8 bytes");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> kernel.run(Grid.of(1), null, buffer, 1L))
                .withMessageContaining("exactly 4 bytes");
    }

    @Test
    void aBoundLaunchAllocatesNothing() {
        Launch launch = runtime.load(binary("card/EXACT/0"))
                .kernel("k")
                .bind(Grid.of(1), runtime.device().allocate(JAVA_INT, 1), 1, 1L);
        DeviceQueue queue = runtime.device().queue();
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        queue.launch(launch);
        int launches = 10_000;

        long before = threads.getCurrentThreadAllocatedBytes();
        for (int i = 0; i < launches; i++) {
            queue.launch(launch);
        }

        assertThat((threads.getCurrentThreadAllocatedBytes() - before) / launches)
                .isZero();
    }

    @Test
    void teardownIsOrderedAndOneFailureDoesNotStopIt() {
        Device device = runtime.device();
        DeviceBuffer buffer = device.allocate(JAVA_INT, 1);
        Kernel kernel = runtime.load(binary("card/EXACT/0")).kernel("k");
        DeviceEvent event = device.queue().record();
        device.queue().launch(kernel, Grid.of(1), buffer, 1, 1L);
        FakeProviders.CALLS.clear();

        runtime.close();
        runtime.close();

        assertThat(event.isDone()).isTrue();
        assertThat(FakeProviders.CALLS)
                .containsExactly(
                        "await event",
                        "await marker",
                        "release marker",
                        "unload",
                        "free",
                        "release event",
                        "close queue",
                        "close device",
                        "close plugin");
        assertThat(log).anyMatch(line -> line.contains("must not stop the rest"));
    }

    @Test
    void infoLogsOnlyTheTopicsAskedFor() {
        try (OffloadRuntime logging = Offload.open(Map.of("OFFLOAD_INFO", "launch"))) {
            log.clear();
            logging.load(binary("card/EXACT/0")).kernel("k").run(Grid.of(3), new int[1], 1, 1L);
            assertThat(log).containsExactly("launch k over 3 x 1 x 1 items on card:0");
        }
    }

    private static KernelImage binary(String targets) {
        return KernelImage.bytes(("fake " + targets).getBytes(UTF_8));
    }
}
