package org.joffload.tests.profile;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.joffload.Device;
import org.joffload.DeviceBuffer;
import org.joffload.DeviceEvent;
import org.joffload.DeviceGraph;
import org.joffload.DeviceQueue;
import org.joffload.Grid;
import org.joffload.HostBuffer;
import org.joffload.Kernel;
import org.joffload.KernelFaultException;
import org.joffload.KernelImage;
import org.joffload.Launch;
import org.joffload.WorkItem;
import org.joffload.tests.support.DeviceTest;
import org.joffload.tests.support.TraceReader;
import org.joffload.tests.support.TraceReader.Slice;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code OFFLOAD_PROFILE} on each kind of device. The checking devices also see that no marker is leaked or misused. */
final class TraceTest extends DeviceTest {
    private static final KernelImage IMAGE = KernelImage.java(Kernels.class);
    private static final Grid FOUR = Grid.of(4);

    @TempDir
    Path folder;

    private Device profiled;
    private Kernel add;

    static final class Kernels {
        private Kernels() {}

        static void add(WorkItem item, int amount, int[] values) {
            values[item.globalX()] += amount;
        }
    }

    @BeforeEach
    void openWithAProfile() {
        runtime.close();
        runtime = open(Map.of("OFFLOAD_PROFILE", folder.resolve("trace.json").toString()));
        profiled = runtime.device();
        add = profiled.load(IMAGE).kernel("add");
    }

    @Test
    void eachQueueHasARowWithItsCommandsInOrder() throws IOException {
        DeviceBuffer values = profiled.allocate(JAVA_INT, 4);
        HostBuffer pinned = profiled.allocatePinned(JAVA_INT, 4);
        DeviceQueue first = profiled.newQueue();
        DeviceQueue second = profiled.newQueue();

        first.copy(pinned, values);
        first.fill(values, 3);
        first.launch(add, FOUR, 1, values);
        second.waitFor(first.record());
        second.copy(values.slice(0, 2), values.slice(2, 2));
        second.copy(values, pinned);
        second.finish();
        add.run(FOUR, 1, values);

        assertThat(pinned.segment().toArray(JAVA_INT)).containsOnly(4);
        List<Slice> slices = closeAndRead();
        assertThat(row(slices, "queue 1")).extracting(Slice::name).containsExactly("write", "fill", "add");
        assertThat(row(slices, "queue 2")).extracting(Slice::name).containsExactly("copy", "read");
        assertThat(row(slices, "default queue")).extracting(Slice::name).containsExactly("add");
        assertThat(row(slices, "queue 2").getLast().arguments().get("bytes")).hasToString("16");
        List<Slice> ordered = Stream.of("queue 1", "queue 2", "default queue")
                .flatMap(name -> row(slices, name).stream())
                .toList();
        assertThat(ordered.stream().flatMap(slice -> Stream.of(slice.start(), slice.end())))
                .as("the times, which events and waits have put in order")
                .isSorted()
                .doesNotContain(0L);
        assertThat(slices)
                .filteredOn(slice -> slice.group().equals("Java threads"))
                .extracting(Slice::category)
                .contains("compile", "load", "copy", "launch");
    }

    @Test
    void theTimesAreTheDevicesOwn() throws IOException {
        DeviceBuffer values = profiled.allocate(JAVA_INT, 1 << 16);
        DeviceQueue queue = profiled.newQueue();

        DeviceEvent before = queue.record();
        queue.launch(add, Grid.of(values.count()), 1, values);
        DeviceEvent after = queue.record();
        long between = after.elapsedSince(before).toNanos();

        // A GPU's float rounds.
        assertThat(row(closeAndRead(), "queue 1").getFirst().nanos()).isBetween(1L, between + 1000);
    }

    @Test
    void everyKernelOfAGraphHasItsTime() throws IOException {
        DeviceBuffer values = profiled.allocate(JAVA_INT, 4);
        DeviceGraph graph = profiled.graph(steps -> {
            steps.launch(add, FOUR, 1, values);
            steps.launch(add, FOUR, 2, values);
        });

        graph.run();
        graph.run();

        assertThat(values.toArray(JAVA_INT)).containsOnly(6);
        assertThat(row(closeAndRead(), "default queue")).hasSize(4);
    }

    @Test
    void workThatNobodyWaitsForIsAllThere() throws IOException {
        Launch launch = add.bind(FOUR, 1, profiled.allocate(JAVA_INT, 4));
        DeviceQueue queue = profiled.newQueue();

        for (int count = 0; count < 600; count++) {
            queue.launch(launch);
        }

        assertThat(row(closeAndRead(), "queue 1")).hasSize(600);
    }

    @Test
    void aFaultIsReportedAsWithoutAProfile() throws IOException {
        int[] values = {1, 2, 3};

        assertThatThrownBy(() -> add.run(FOUR, 1, values)).isInstanceOf(KernelFaultException.class);
        add.run(Grid.of(3), 1, values);

        assertThat(values).containsExactly(2, 3, 4);
        assertThat(row(closeAndRead(), "default queue"))
                .filteredOn(slice -> slice.category().equals("launch"))
                .hasSize(2);
    }

    private List<Slice> closeAndRead() throws IOException {
        runtime.close();
        return TraceReader.read(folder.resolve("trace.json"));
    }

    private List<Slice> row(List<Slice> slices, String name) {
        return slices.stream()
                .filter(slice -> slice.group().startsWith(profiled.info().id())
                        && slice.row().equals(name))
                .toList();
    }
}
