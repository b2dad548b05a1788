package org.joffload.tests.algorithms;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

import org.joffload.Device;
import org.joffload.DeviceBuffer;
import org.joffload.Offload;
import org.joffload.OffloadRuntime;
import org.joffload.algorithms.Algorithms;
import org.joffload.tests.support.Target;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The algorithms at the limits of an int. */
final class LargeInputTest {
    @AutoClose
    private final OffloadRuntime runtime = Offload.open(Target.current().settings());

    private final Device device = runtime.device();
    private final Algorithms on = Algorithms.on(device);

    /** It takes 4 GiB. */
    @Test
    void moreThanTwoGibibytesOfIntsAreSummedScannedAndSorted() {
        int count = (1 << 29) + 5;
        DeviceBuffer values = device.allocate(JAVA_INT, count);
        DeviceBuffer sum = device.allocate(JAVA_LONG, 1);
        DeviceBuffer index = device.allocate(JAVA_INT, 1);
        device.queue().fill(values, -1);

        on.prefixSum(values);
        on.argMin(values, index);
        on.sort(values);
        on.sum(values, sum);

        assertThat(index.toArray(JAVA_INT)).containsExactly(count - 1);
        assertThat(values.slice(count - 2, 2).toArray(JAVA_INT)).containsExactly(-2, -1);
        assertThat(sum.toArray(JAVA_LONG)).containsExactly(-(count + 1L) * count / 2);
    }

    @Test
    void theLargestCountOverflowsNoIndex() {
        int count = Integer.MAX_VALUE;

        assertThat(on.sumInts(count, i -> i)).isEqualTo((count - 1L) * count / 2);
        assertThat(on.select(count, i -> i > count - 3)).containsExactly(count - 2, count - 1);
        assertThat(on.histogram(count, 2, i -> i & 1)).containsExactly(count / 2 + 1, count / 2);
    }
}
