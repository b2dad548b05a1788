package org.joffload.tests.gpu;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.ServiceLoader;
import org.joffload.spi.Marker;
import org.joffload.spi.Plugin;
import org.joffload.spi.PluginDevice;
import org.joffload.spi.PluginGraph;
import org.joffload.spi.PluginMemory;
import org.joffload.spi.PluginProvider;
import org.joffload.spi.PluginQueue;
import org.joffload.spi.PluginSettings;
import org.junit.jupiter.api.Test;

/** It uses the plugin itself, because an application cannot choose to come between a call's launch and its wait. */
final class StreamEndTest extends GpuTest {
    private record NoCompilers(
            int hostThreads,
            Optional<String> cxx,
            Optional<String> clang,
            Optional<String> nvrtc,
            Optional<String> hiprtc,
            Duration compileTimeout)
            implements PluginSettings {}

    @Test
    void aBlockingCallDoesNotWaitForWorkThatCameAfterIt() {
        Plugin plugin = openPlugin();
        PluginDevice gpu = plugin.open(0);
        PluginQueue queue = gpu.newQueue();
        PluginMemory memory = gpu.allocate(Integer.BYTES);
        PluginMemory pinned = gpu.allocatePinned(2 * Integer.BYTES);
        MemorySegment own = pinned.hostView().orElseThrow().asSlice(0, Integer.BYTES);
        MemorySegment later = pinned.hostView().orElseThrow().asSlice(Integer.BYTES);
        PluginGraph graph = queue.graph(commands -> commands.read(memory, 0, later));

        for (Runnable laterWork : List.<Runnable>of(() -> queue.read(memory, 0, later), graph::launch)) {
            pinned.hostView().orElseThrow().fill((byte) 0);
            Marker end = queue.markAwaited(() -> {
                queue.fill(memory, 0, Integer.BYTES, 7, Integer.BYTES);
                queue.read(memory, 0, own);
            });
            laterWork.run();
            awaitAndRelease(end);
            // The simulation runs only what is waited for.
            assertThat(List.of(own.get(JAVA_INT, 0), later.get(JAVA_INT, 0))).containsExactly(7, 0);
            awaitAndRelease(queue.markAwaited(() -> {}));
            assertThat(later.get(JAVA_INT, 0)).isEqualTo(7);
        }

        graph.release();
        memory.release();
        pinned.release();
        queue.close();
        gpu.close();
        plugin.close();
    }

    private Plugin openPlugin() {
        Optional<String> none = Optional.of("none");
        return ServiceLoader.load(PluginProvider.class).stream()
                .map(ServiceLoader.Provider::get)
                .filter(provider -> provider.names().contains(target.backend()))
                .findFirst()
                .orElseThrow()
                .open(new NoCompilers(1, none, none, none, none, Duration.ofMinutes(1)));
    }

    private static void awaitAndRelease(Marker marker) {
        marker.await();
        marker.release();
    }
}
