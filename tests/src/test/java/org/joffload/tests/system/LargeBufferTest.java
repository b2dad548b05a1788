package org.joffload.tests.system;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.joffload.Device;
import org.joffload.DeviceBuffer;
import org.joffload.Grid;
import org.joffload.Kernel;
import org.joffload.KernelImage;
import org.joffload.Offload;
import org.joffload.OffloadRuntime;
import org.joffload.tests.support.Target;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

final class LargeBufferTest {
    private static final long BYTES = (1L << 31) + (1 << 20) + 5;

    @ParameterizedTest
    @EnumSource(names = {"GCC", "POCL"})
    void buffersOverTwoGibibytesWork(Target target) {
        try (OffloadRuntime runtime = Offload.open(target.settings());
                Arena arena = Arena.ofConfined()) {
            Device device = runtime.device();
            assumeTrue(
                    device.info().limits().maxAllocationBytes() >= BYTES
                            && device.info().memoryBytes() > 3 * BYTES,
                    "the machine has too little memory for buffers over 2 GiB");
            Kernel increment =
                    device.load(KernelImage.cuda("""
                                    __global__ void k(long n, char* data) {
                                        long i = (long) blockIdx.x * blockDim.x + threadIdx.x;
                                        if (i < n) data[i]++;
                                    }"""), KernelImage.openCl("""
                                    __kernel void k(long n, __global char* data) {
                                        if (get_global_id(0) < n) data[get_global_id(0)]++;
                                    }""")).kernel("k");
            MemorySegment host = arena.allocate(BYTES);
            host.set(JAVA_BYTE, BYTES - 1, (byte) 40);

            try (DeviceBuffer buffer = device.upload(JAVA_BYTE, host)) {
                device.queue().fill(buffer.slice(BYTES - 3, 2), 7);
                increment.run(Grid.of(BYTES).block(1024), BYTES, buffer);
                assertThat(buffer.slice(BYTES - 4, 4).toArray(JAVA_BYTE)).containsExactly(1, 8, 8, 41);
                assertThatIllegalArgumentException()
                        .isThrownBy(() -> buffer.toArray(JAVA_BYTE))
                        .withMessageContaining("do not fit in an array");
                buffer.copyTo(host);
            }

            assertThat(host.asSlice(BYTES - 4).toArray(JAVA_BYTE)).containsExactly(1, 8, 8, 41);
            assertThat(host.get(JAVA_BYTE, 0)).isEqualTo((byte) 1);
            assertThat(host.asSlice(0, BYTES - 4).mismatch(host.asSlice(1, BYTES - 4)))
                    .as("the first byte that differs from its neighbour")
                    .isEqualTo(-1);
        }
    }
}
