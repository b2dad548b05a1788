package org.joffload.tests.cuda;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import java.util.List;
import java.util.Map;
import org.joffload.DeviceBuffer;
import org.joffload.DeviceQueue;
import org.joffload.Kernel;
import org.joffload.KernelFaultException;
import org.joffload.KernelImage;
import org.joffload.Launch;
import org.joffload.WorkItem;
import org.joffload.tests.gpu.GpuTest;
import org.joffload.tests.support.ReleasedFiles;
import org.joffload.tests.support.Tools;
import org.junit.jupiter.api.Test;

/** The files that release 0.1 wrote run on a GPU. The second device takes their PTX, which the simulator executes. */
final class ReleasedPtxTest extends GpuTest {
    @Test
    void cudaKernelsRun() {
        ReleasedFiles.assertCudaKernelsRun(second());

        assertThat(simulator.lastImage()).isEqualTo("ptx sm_75");
    }

    @Test
    void javaKernelsRunAndReportTheirFaults() {
        for (String file : List.of(ReleasedFiles.JAVA_WITH_VARIANTS, ReleasedFiles.JAVA)) {
            ReleasedFiles.assertJavaKernelsRun(second(), file);
            ReleasedFiles.assertJavaKernelsReportTheirFaults(second(), file);
        }

        assertThat(simulator.lastImage()).isEqualTo("ptx sm_75");
    }

    @Test
    void aJavaKernelWithNoFaultFlagCostsOneCopyAndNoFill() {
        Launch check = second().load(Tools.image(ReleasedFiles.JAVA))
                .kernel("check")
                .bind(ONE, second().allocate(JAVA_LONG, 1));
        check.run();

        assertThat(simulator.callsDuring(check::run))
                .containsAllEntriesOf(Map.of("cuMemcpyDtoHAsync_v2", 1L, "cuStreamSynchronize", 1L))
                .doesNotContainKey("cuMemsetD32Async");
    }

    @Test
    void itsFaultIsHeardInABatchWithKernelsThatHaveAFlag() {
        Kernel stored = second().load(Tools.image(ReleasedFiles.JAVA)).kernel("check");
        Kernel fresh = second().load(KernelImage.java(Fresh.class)).kernel("follow");
        DeviceBuffer zero = second().allocate(JAVA_INT, 1);
        DeviceQueue queue = second().newQueue();

        queue.launch(fresh, ONE, zero);
        queue.launch(stored, ONE, second().upload(new long[] {-3}));
        queue.launch(fresh, ONE, zero);

        assertThatExceptionOfType(KernelFaultException.class)
                .isThrownBy(queue::finish)
                .withMessageContaining("negative: -3");
    }

    static final class Fresh {
        static void follow(WorkItem item, int[] links) {
            links[links[item.globalX()]] = 0;
        }
    }

    @Test
    void aSerializedImageRuns() throws Exception {
        ReleasedFiles.assertSerializedImageRuns(device);
    }
}
