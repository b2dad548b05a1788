package org.joffload.tests.javakernels;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.joffload.CompileException;
import org.joffload.Grid;
import org.joffload.Kernel;
import org.joffload.KernelFaultException;
import org.joffload.KernelImage;
import org.joffload.Offload;
import org.joffload.OffloadRuntime;
import org.joffload.WorkItem;
import org.joffload.tests.support.Checkout;
import org.joffload.tests.support.Target;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Arrays whose lengths follow from a launch. The loader does the same for every device. */
final class SizedArrayTest {
    @TempDir
    Path cache;

    static void last(WorkItem item, int count, int[] out) {
        int[] own = new int[count > out.length ? Math.ceilDiv(count, 2) * 2 : count];
        own[own.length - 1] = count;
        out[0] = own[own.length - 1] + own.length;
    }

    @Test
    void manyLengthsShareAFewTranslations() {
        try (OffloadRuntime runtime = open()) {
            Kernel last = runtime.load(KernelImage.java(SizedArrayTest.class)).kernel("last");
            int[] out = {0};
            for (int count = 2; count <= 500; count += 2) {
                last.run(Grid.of(1), count, out);
                assertThat(out).containsExactly(2 * count);
            }
        }

        // A translation and its binary for each power of two from 16 to 512.
        assertThat(Checkout.filesUnder(cache)).hasSize(2 * 6);
    }

    @Test
    void aLengthThatJavaOrTheDeviceCannotHaveIsAnError() {
        try (OffloadRuntime runtime = open()) {
            Kernel last = runtime.load(KernelImage.java(SizedArrayTest.class)).kernel("last");

            assertThatExceptionOfType(KernelFaultException.class)
                    .isThrownBy(() -> last.run(Grid.of(1), -3, new int[1]))
                    .withMessageContaining("NegativeArraySizeException: -3");
            assertThatExceptionOfType(CompileException.class)
                    .isThrownBy(() -> last.run(Grid.of(1), 20_000, new int[1]))
                    .withMessageContainingAll("its local arrays take", "the limit is 65536", "(SizedArrayTest.java:");
        }
    }

    private OffloadRuntime open() {
        Map<String, String> settings = new HashMap<>(Target.JVM.settings());
        settings.put("OFFLOAD_CACHE_DIR", cache.toString());
        return Offload.open(settings);
    }
}
