package org.joffload.tests.host;

import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.joffload.DeviceBuffer;
import org.joffload.DeviceQueue;
import org.joffload.Grid;
import org.joffload.Kernel;
import org.joffload.KernelFaultException;
import org.joffload.KernelImage;
import org.joffload.Mapping;
import org.joffload.Program;
import org.joffload.WorkItem;
import org.joffload.tests.support.DeviceTest;
import org.junit.jupiter.api.Test;

/** Kernels that lack their {@code i < n}, on a CPU. */
public class OverrunTest extends DeviceTest {
    private static final String KERNELS = """
            KERNEL copy(GLOBAL const float* from, GLOBAL float* to, int width, int last) {
                int first = (ITEM(Y) * (last + 1) + ITEM(X)) * width;
                if (ITEM(X) <= last) for (int n = 0; n < width; n++) to[first + n] = from[first + n];
            }
            KERNEL add(GLOBAL const float* from, GLOBAL float* to, int last) {
                if (ITEM(X) <= last) to[ITEM(X)] += from[ITEM(X)];
            }""";
    private static final Grid BLOCK = Grid.of(256).block(256);

    static final class Unchecked {
        private Unchecked() {}

        static void mark(WorkItem item, float[] data) {
            data[item.globalX() + 1] = 1;
        }
    }

    @Test
    void anOverrunIsReportedWithItsParameterAndChangesNoOtherBuffer() {
        Kernel copy = device.load(source(KERNELS)).kernel("copy");
        record Case(int floats, Grid grid, int width, int last) {}
        for (Case each : List.of(
                new Case(64, BLOCK, 1, 64),
                new Case(33, BLOCK, 1, 33),
                new Case(64, Grid.of(1024).block(256), 64, 1023),
                new Case(1 << 19, Grid.of((1 << 19) + 256).block(256), 1, 1 << 19),
                new Case(8192, Grid.of(8192, 32).block(256, 1), 1, 8191),
                // A thread for each row of a matrix that has one.
                new Case(4000, BLOCK, 4000, 255))) {
            List<DeviceBuffer> buffers = Stream.generate(() -> device.allocate(JAVA_FLOAT, each.floats()))
                    .limit(5)
                    .toList();
            DeviceBuffer ones = device.allocate(JAVA_FLOAT, 1 << 20);
            device.queue().fill(ones, 1f);

            assertThatExceptionOfType(KernelFaultException.class)
                    .as("%s", each)
                    .isThrownBy(() -> copy.run(each.grid(), ones, buffers.get(2), each.width(), each.last()))
                    .withMessageContainingAll("kernel copy", "parameter 2", "to)", 4 * each.floats() + " bytes");

            for (int other : new int[] {0, 1, 3, 4}) {
                assertThat(buffers.get(other).toArray(JAVA_FLOAT)).isEqualTo(new float[each.floats()]);
            }
            copy.run(BLOCK, ones, buffers.get(2), 1, 31);
        }
    }

    @Test
    void arraysMappedDataAndTheLastSliceAreWatchedToTheirExactEnd() {
        Kernel add = device.load(source(KERNELS)).kernel("add");
        float[] array = new float[10];
        assertOverrun(() -> add.run(BLOCK, new float[10], array, 10));
        assertThat(array).containsOnly(0);
        // The same pooled memory, with another end.
        add.run(BLOCK, new float[11], new float[11], 10);

        DeviceBuffer buffer = device.allocate(JAVA_FLOAT, 74);
        add.run(BLOCK, new float[10], buffer.slice(64, 10), 9);
        assertOverrun(() -> add.run(BLOCK, new float[10], buffer.slice(64, 10), 10));

        try (var _ = device.map(Mapping.to(array))) {
            assertOverrun(() -> add.run(BLOCK, new float[10], array, 10));
        }
    }

    @Test
    void aQueueNamesTheKernelAmongOthersThatHadTheBuffer() {
        Program program = device.load(source(KERNELS));
        DeviceBuffer from = device.allocate(JAVA_FLOAT, 10);
        DeviceBuffer to = device.allocate(JAVA_FLOAT, 10);
        try (DeviceQueue queue = device.newQueue()) {
            queue.launch(program.kernel("add"), BLOCK, from, to, 9);
            var _ = queue.record();
            queue.launch(program.kernel("copy"), BLOCK, from, to, 1, 10);

            assertThatExceptionOfType(KernelFaultException.class)
                    .isThrownBy(queue::finish)
                    .withMessageContaining("kernel copy");
            assertOverrun(() -> to.toArray(JAVA_FLOAT));
        }
    }

    @Test
    void aJavaKernelWithoutItsChecksIsWatchedToo() {
        Kernel mark = device.load(KernelImage.java(Unchecked.class).unchecked()).kernel("mark");
        assertOverrun(() -> mark.run(Grid.of(8), new float[8]));
    }

    @Test
    void manySmallBuffersTakeFewMappings() throws IOException {
        long before = mappings();
        List<DeviceBuffer> buffers = Stream.generate(() -> device.allocate(JAVA_FLOAT, 4))
                .limit(10_000)
                .toList();

        // Before Linux 6.13, the first 4,096 take two each.
        assertThat(mappings() - before).isLessThan(buffers.size());
    }

    private static long mappings() throws IOException {
        return Files.readAllLines(Path.of("/proc/self/maps")).size();
    }

    private static void assertOverrun(Runnable call) {
        assertThatExceptionOfType(KernelFaultException.class)
                .isThrownBy(call::run)
                .withMessageContaining("past the end");
    }
}
