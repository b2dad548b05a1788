package org.joffload.tests.variants;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.joffload.tests.variants.Probe.ALIGNED;
import static org.joffload.tests.variants.Probe.APART;
import static org.joffload.tests.variants.Probe.IN_RANGE;
import static org.joffload.tests.variants.Probe.NO_OFFSET;

import java.lang.foreign.MemorySegment;
import java.util.stream.IntStream;
import org.joffload.DeviceBuffer;
import org.joffload.DeviceGraph;
import org.joffload.Kernel;
import org.joffload.KernelFaultException;
import org.joffload.Launch;
import org.joffload.Mapping;
import org.junit.jupiter.api.Test;

/** A launch gets the variant that assumes exactly what holds for it. */
final class ChoiceTest extends WithProbe {
    private static final int[] SHARING = Probe.mark(16, IN_RANGE, ALIGNED, NO_OFFSET);

    @Test
    void everyWayToLaunchRunsTheVariant() {
        Kernel probe = probe(device);
        DeviceBuffer out = device.allocate(JAVA_INT, COUNT);
        DeviceBuffer in = device.upload(range(COUNT));
        DeviceBuffer seen = device.allocate(JAVA_INT, 2);
        Object[] arguments = {out, in, (byte) 0, seen};
        Launch bound = probe.bind(GRID, arguments);
        DeviceGraph graph = device.graph(steps -> steps.launch(probe, GRID, arguments));

        for (Runnable way : new Runnable[] {
            () -> probe.run(GRID, arguments),
            () -> device.queue().launch(probe, GRID, arguments),
            bound::run,
            graph::run
        }) {
            device.queue().fill(seen, 0);
            device.queue().fill(out, 0);
            way.run();
            assertThat(seen.toArray(JAVA_INT)).isEqualTo(best(16));
            assertThat(out.toArray(JAVA_INT)).isEqualTo(from(1));
        }
    }

    @Test
    void aLaunchOutOfRangeKeepsItsChecksAndNamesItsOwnFaultSite() {
        Kernel probe = probe(device);
        int[] out = new int[COUNT];

        assertThat(run(probe, GRID, out, range(COUNT + 1), 1)).isEqualTo(best(16));
        assertThatExceptionOfType(KernelFaultException.class)
                .isThrownBy(() -> run(probe, GRID, out, range(COUNT + 1), -1))
                .withMessageContainingAll("kernel probe", "item (0, 0, 0)", "index -1 in variant");
        assertThatExceptionOfType(KernelFaultException.class)
                .isThrownBy(() -> run(probe, GRID, out, range(COUNT), 1))
                .withMessageContaining("index 32 in variant");
        assertThat(out).isEqualTo(from(2));
    }

    @Test
    void argumentsThatShareAByteAreNotTakenToBeApart() {
        Kernel probe = probe(device);
        int[] array = range(COUNT);
        DeviceBuffer buffer = device.upload(range(2 * COUNT));
        DeviceBuffer first = buffer.slice(0, COUNT);

        assertThat(run(probe, GRID, array, array, 0)).isEqualTo(SHARING);
        assertThat(run(probe, GRID, array, MemorySegment.ofArray(array).asReadOnly(), 0))
                .isEqualTo(SHARING);
        try (var _ = device.map(Mapping.toFrom(array))) {
            assertThat(run(probe, GRID, array, array, 0)).isEqualTo(SHARING);
        }
        assertThat(array).isEqualTo(from(3));
        assertThat(run(probe, GRID, buffer, buffer, 0)).isEqualTo(SHARING);
        assertThat(run(probe, GRID, buffer.slice(COUNT, COUNT), buffer.slice(0, COUNT + 1), 0))
                .isEqualTo(SHARING);
        assertThat(run(probe, GRID, buffer.slice(COUNT, COUNT), first, 0)).isEqualTo(best(16));
    }

    @Test
    void aSliceHasItsOwnAlignmentAndOffset() {
        Kernel probe = probe(device);
        DeviceBuffer in = device.upload(range(2 * COUNT));
        int[] out = new int[COUNT];

        assertThat(run(probe, GRID, out, in.slice(1, COUNT), 0))
                .isEqualTo(isOpenCl() ? Probe.mark(16, IN_RANGE, APART) : Probe.mark(16, IN_RANGE, APART, NO_OFFSET));
        assertThat(out).isEqualTo(from(2));
        assertThat(run(probe, GRID, out, in.slice(4, COUNT), 0))
                .isEqualTo(isOpenCl() ? Probe.mark(16, IN_RANGE, APART, ALIGNED) : best(16));
        assertThat(out).isEqualTo(from(5));
    }

    @Test
    void anotherLibrarysMemoryMayBeASecondNameForAny() {
        DeviceBuffer own = device.upload(range(COUNT));

        try (DeviceBuffer wrapped = device.wrap(own.unwrap(Object.class), JAVA_INT, COUNT)) {
            assertThat(run(probe(device), GRID, own, wrapped.slice(0, COUNT), 0))
                    .isEqualTo(isOpenCl() ? Probe.mark(16, IN_RANGE, NO_OFFSET) : SHARING);
        }
    }

    private static int[] from(int first) {
        return IntStream.range(first, first + COUNT).toArray();
    }
}
