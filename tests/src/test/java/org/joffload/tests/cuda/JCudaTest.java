package org.joffload.tests.cuda;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import jcuda.Pointer;
import jcuda.driver.CUcontext;
import jcuda.driver.CUdevice;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUstream;
import jcuda.driver.JCudaDriver;
import jcuda.runtime.cudaStream_t;
import org.joffload.Device;
import org.joffload.DeviceBuffer;
import org.joffload.DeviceQueue;
import org.joffload.OffloadRuntime;
import org.joffload.OutOfDeviceMemoryException;
import org.joffload.conformance.Concurrently;
import org.joffload.tests.gpu.GpuTest;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** JCuda's calls on our objects, and ours on JCuda's memory. */
final class JCudaTest extends GpuTest {
    @BeforeEach
    void throwOnErrors() {
        JCudaDriver.setExceptionsEnabled(true);
    }

    @AfterEach
    void restoreJCudasDefault() {
        JCudaDriver.setExceptionsEnabled(false);
    }

    @Test
    void nativeCallsTakeTheirPlaceInTheQueueAndReadsWaitForThem() {
        DeviceBuffer buffer = device.allocate(JAVA_INT, 4);
        DeviceQueue queue = device.newQueue();
        CUdeviceptr middle = buffer.slice(1, 2).unwrap(CUdeviceptr.class);

        queue.fill(buffer, 1);
        queue.runNative(() -> JCudaDriver.cuMemsetD32Async(middle, 7, 2, queue.unwrap(CUstream.class)), buffer);
        assertThat(buffer.toArray(JAVA_INT)).containsExactly(1, 7, 7, 1);

        // A library that is given no stream uses the default one.
        queue.fill(buffer, 2);
        queue.runNative(() -> JCudaDriver.cuMemsetD32Async(middle, 9, 1, null), buffer);
        queue.launch(kernel("add"), items(4), 4, 10, buffer);
        assertThat(buffer.toArray(JAVA_INT)).containsExactly(12, 19, 12, 12);
        assertThat(queue.unwrap(cudaStream_t.class).hashCode())
                .isEqualTo(queue.unwrap(CUstream.class).hashCode());
    }

    @Test
    void aBufferThatIsClosedOutlivesTheNativeWorkOnIt() {
        try (OffloadRuntime unpooled = open(Map.of("OFFLOAD_POOL_SIZE", "0"))) {
            DeviceQueue queue = unpooled.device().queue();
            DeviceBuffer buffer = unpooled.device().allocate(JAVA_INT, 1);
            CUdeviceptr pointer = buffer.unwrap(CUdeviceptr.class);

            queue.runNative(
                    () -> {
                        buffer.close();
                        queue.finish();
                        JCudaDriver.cuMemsetD32Async(pointer, 7, 1, queue.unwrap(CUstream.class));
                    },
                    buffer);
            queue.finish();

            assertThat(unpooled.device().memory().inUse()).isZero();
        }
    }

    @Test
    void theContextIsThePrimaryOneAndStaysCurrentOnAVirtualThreadThatSleeps() throws Exception {
        List<Device> both = List.of(device, second());
        Concurrently.run(Thread.ofVirtual(), 16, thread -> {
            Device own = both.get(thread % 2);
            own.queue().runNative(() -> {
                LockSupport.parkNanos(2_000_000);
                CUcontext primary = new CUcontext();
                JCudaDriver.cuDevicePrimaryCtxRetain(primary, own.unwrap(CUdevice.class));
                JCudaDriver.cuDevicePrimaryCtxRelease(own.unwrap(CUdevice.class));
                assertThat(current()).isEqualTo(primary).isEqualTo(own.unwrap(CUcontext.class));
            });
        });
    }

    @Test
    void theApplicationsContextIsPutBack() {
        CUcontext theirs = second().unwrap(CUcontext.class);
        JCudaDriver.cuCtxSetCurrent(theirs);
        try {
            kernel("add").run(ONE, 1, 1, new int[1]);

            assertThat(current()).isEqualTo(theirs);
        } finally {
            JCudaDriver.cuCtxSetCurrent(new CUcontext());
        }
    }

    @Test
    void jcudasMemoryIsWrappedWithinItsBoundsAndNotFreed() {
        CUdeviceptr theirs = new CUdeviceptr();
        device.queue().runNative(() -> {
            JCudaDriver.cuMemAlloc(theirs, 16);
            JCudaDriver.cuMemcpyHtoD(theirs, Pointer.to(range(4)), 16);
        });
        try (DeviceBuffer tail = device.wrap(theirs.withByteOffset(4), JAVA_INT, 3)) {
            kernel("add").run(items(3), 3, 10, tail);
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> device.queue().copy(device.wrap(theirs, JAVA_INT, 3), tail))
                    .withMessageContaining("overlap");
        }

        assertRefused(() -> device.wrap(theirs.withByteOffset(4), JAVA_INT, 4), "has 12 from there on");
        assertRefused(() -> device.wrap(theirs.withByteOffset(2), JAVA_INT, 1), "multiple of 4");
        assertRefused(() -> second().wrap(theirs, JAVA_INT, 1), "belongs to cuda:0");
        assertRefused(() -> device.wrap(Pointer.to(new int[1]), JAVA_INT, 1), "not device memory");
        int[] result = new int[4];
        device.queue().runNative(() -> {
            JCudaDriver.cuMemcpyDtoH(Pointer.to(result), theirs, 16);
            JCudaDriver.cuMemFree(theirs);
        });
        assertThat(result).containsExactly(0, 11, 12, 13);
    }

    @Test
    void ourErrorsAreTheSameWithJCudasExceptionsOn() {
        var _ = device.queue();
        simulator.fail("cuStreamCreate", 2, 0);

        assertThatExceptionOfType(OutOfDeviceMemoryException.class)
                .isThrownBy(device::newQueue)
                .withMessageContaining("CUDA_ERROR_OUT_OF_MEMORY");
    }

    @Test
    void aContextThatCannotBeMadeIsOneOfOurErrors() {
        simulator.fail("cuDevicePrimaryCtxRetain", 2, 0);

        assertThatExceptionOfType(OutOfDeviceMemoryException.class)
                .isThrownBy(second()::queue)
                .withMessageStartingWith("cuda:1: ");
    }

    private static void assertRefused(Runnable call, String reason) {
        assertThatIllegalArgumentException().isThrownBy(call::run).withMessageContaining(reason);
    }

    private static CUcontext current() {
        CUcontext context = new CUcontext();
        JCudaDriver.cuCtxGetCurrent(context);
        return context;
    }
}
