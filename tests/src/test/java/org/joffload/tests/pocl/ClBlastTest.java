package org.joffload.tests.pocl;

import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.Map;
import java.util.SplittableRandom;
import org.jocl.CL;
import org.jocl.blast.CLBlast;
import org.jocl.blast.CLBlastLayout;
import org.jocl.blast.CLBlastTranspose;
import org.jocl.cl_command_queue;
import org.jocl.cl_context;
import org.jocl.cl_event;
import org.jocl.cl_mem;
import org.joffload.DeviceBuffer;
import org.joffload.DeviceQueue;
import org.joffload.OffloadRuntime;
import org.joffload.tests.support.DeviceTest;
import org.junit.jupiter.api.Test;

/** A real library's work on our buffers and in our queue. */
final class ClBlastTest extends DeviceTest {
    private static final int ROWS = 37;
    private static final int INNER = 21;
    private static final int COLUMNS = 29;

    @Test
    void aMatrixProductLiesInOrderBetweenOurKernels() {
        float[] a = smallIntegers(ROWS * INNER, 1);
        float[] b = smallIntegers(INNER * COLUMNS, 2);
        DeviceBuffer left = device.upload(a);
        DeviceBuffer right = device.upload(b);
        cl_mem theirs = CL.clCreateBuffer(
                device.unwrap(cl_context.class), CL.CL_MEM_READ_WRITE, 4L * ROWS * COLUMNS, null, null);
        DeviceBuffer product = device.wrap(theirs, JAVA_FLOAT, ROWS * COLUMNS);
        DeviceQueue queue = device.newQueue();

        queue.fill(product, 0);
        queue.launch(kernel("saxpy"), items(a.length), a.length, 1f, left, left);
        queue.runNative(
                () -> assertThat(CLBlast.CLBlastSgemm(
                                CLBlastLayout.CLBlastLayoutRowMajor,
                                CLBlastTranspose.CLBlastTransposeNo,
                                CLBlastTranspose.CLBlastTransposeNo,
                                ROWS,
                                COLUMNS,
                                INNER,
                                1,
                                left.unwrap(cl_mem.class),
                                0,
                                INNER,
                                right.unwrap(cl_mem.class),
                                0,
                                COLUMNS,
                                0,
                                product.unwrap(cl_mem.class),
                                0,
                                COLUMNS,
                                queue.unwrap(cl_command_queue.class),
                                new cl_event()))
                        .isZero(),
                left,
                right,
                product);
        left.close();
        queue.launch(kernel("saxpy"), items(ROWS * COLUMNS), ROWS * COLUMNS, 2f, product, product);

        float[] expected = new float[ROWS * COLUMNS];
        for (int i = 0; i < expected.length; i++) {
            for (int k = 0; k < INNER; k++) {
                expected[i] += 6 * a[i / COLUMNS * INNER + k] * b[k * COLUMNS + i % COLUMNS];
            }
        }
        assertThat(product.toArray(JAVA_FLOAT)).isEqualTo(expected);
        product.close();
        assertThat(CL.clReleaseMemObject(theirs)).isZero();
    }

    @Test
    void aSliceAndAnotherContextsBufferAreRefused() {
        DeviceBuffer buffer = device.allocate(JAVA_INT, 100);

        assertThatIllegalArgumentException()
                .isThrownBy(() -> buffer.slice(64, 1).unwrap(cl_mem.class))
                .withMessageContaining("byte 256");
        try (OffloadRuntime other = open(Map.of())) {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> other.device().wrap(buffer.unwrap(cl_mem.class), JAVA_INT, 1))
                    .withMessageContaining("another context");
        }
    }

    private static float[] smallIntegers(int count, long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        float[] values = new float[count];
        for (int i = 0; i < count; i++) {
            values[i] = random.nextInt(1, 9);
        }
        return values;
    }
}
