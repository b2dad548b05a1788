package org.joffload.tests.host;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.joffload.DeviceBuffer;
import org.joffload.DeviceQueue;
import org.joffload.Grid;
import org.joffload.Kernel;
import org.joffload.KernelFaultException;
import org.joffload.KernelImage;
import org.joffload.Program;
import org.joffload.tests.support.DeviceTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the processor traps in a kernel, and the scratch memory that kernels run in. */
final class TrapTest extends DeviceTest {
    private static final KernelImage IMAGE = KernelImage.cuda("""
            __device__ int descend(const int* data, int depth) {
                volatile int room[8];
                room[depth & 7] = depth;
                return depth == 0 ? 0 : descend(data, depth - 1) + room[data[1]];
            }
            template <int Count> __device__ __attribute__((noinline)) int sparse(int index) {
                volatile int room[Count];
                room[index] = 1;
                return room[index];
            }
            // With zeros for the arguments, every case is harmless.
            __device__ void misbehave(int how, long long amount, int* data) {
                int* moved = (int*)((long long)data * (amount == 0) + amount - (amount == 1));
                switch (how) {
                case 0: *moved = 0; break;
                case 1: memset(moved, 0, amount == 0 ? 4 : 4096 + data[1]); break;
                case 2: data[0] = descend(data, amount); break;
                case 3: if (amount) data[0] = sparse<8 << 20>(data[1]); break;
                case 4: data[0] = int(amount) / (data[1] - 1); break;
                case 5: data[0] = amount % (data[1] - 1); break;
                case 6: printf(amount ? "%.1s%d" : "", (char*)moved + 8, 1); break;
                case 7: if (amount) data[0] = sparse<200 << 10>(data[1]); break;
                case 8: if (amount) *(int*)0 = 1; break;
                }
            }
            __global__ void plain(int how, long long amount, int* data) { misbehave(how, amount, data); }
            __global__ void onFibres(int how, long long amount, int* data) {
                __syncwarp(__activemask());
                if (threadIdx.x == 5) misbehave(how, amount, data);
                __syncthreads();
            }
            __global__ void keep(int* data) {
                int kept[1024];
                for (int n = 0; n < 1024; n++) kept[n] = n + threadIdx.x;
                __syncthreads();
                data[threadIdx.x] = kept[data[threadIdx.x]];
            }
            __global__ void where(long long* address) {
                __shared__ int tile[32];
                *address = (long long)tile;
            }""");
    private static final Grid GRID = Grid.ofBlocks(8).block(32);

    private volatile int zero;
    private volatile int[] nothing;

    @ParameterizedTest
    @CsvSource(textBlock = """
            plain onFibres, 0, 1, null pointer
            plain onFibres, 0, 1099511627776, address 0x10000000000
            plain onFibres, 0, -6148914691236517206, illegal memory access
            plain onFibres, 1, 1, null pointer
            plain onFibres, 2, 100000000, stack overflow
            plain onFibres, 3, 1, stack overflow
            plain onFibres, 4, -2147483648, divided by -1
            plain onFibres, 5, -9223372036854775808, divided by -1
            plain onFibres, 6, 1, null pointer
            onFibres, 7, 1, stack overflow
            plain, 8, 1, null pointer
            """)
    void aTrapIsAFaultEachTimeAndTheDeviceGoesOn(String kernels, int how, long amount, String words) {
        Program program = device.load(IMAGE);
        for (String name : kernels.split(" ", -1)) {
            Kernel kernel = program.kernel(name);
            for (int round = 0; round < 3; round++) {
                assertThatExceptionOfType(KernelFaultException.class)
                        .isThrownBy(() -> kernel.run(GRID, how, amount, new int[4]))
                        .withMessageContainingAll("kernel " + name, words);
                kernel.run(GRID, how, 0L, new int[4]);
            }
        }
    }

    @Test
    void aTrapReachesAQueueAndAVirtualThreadWhileJavaKeepsItsOwnExceptions() throws Exception {
        Kernel kernel = device.load(IMAGE).kernel("plain");
        DeviceBuffer data = device.allocate(JAVA_INT, 4);
        try (DeviceQueue queue = device.newQueue();
                ExecutorService virtual = Executors.newVirtualThreadPerTaskExecutor()) {
            queue.launch(kernel, GRID, 2, 100_000_000L, data);
            assertThatExceptionOfType(KernelFaultException.class).isThrownBy(queue::finish);
            virtual.submit(() -> assertThatExceptionOfType(KernelFaultException.class)
                            .isThrownBy(() -> kernel.run(GRID, 0, 1L, new int[4])))
                    .get();
        }

        assertThatExceptionOfType(KernelFaultException.class).isThrownBy(() -> kernel.run(ONE, 0, 1L, new int[4]));
        assertThatExceptionOfType(ArithmeticException.class).isThrownBy(() -> zero = 7 / zero);
        assertThatExceptionOfType(NullPointerException.class).isThrownBy(() -> zero = nothing.length);
        assertThatExceptionOfType(StackOverflowError.class).isThrownBy(() -> zero = endless(0));
        assertThatExceptionOfType(KernelFaultException.class)
                .isThrownBy(() -> kernel.run(ONE, 2, 100_000_000L, new int[4]));
    }

    @Test
    void callersShareTheDevicesScratchMemoryWhichGoesWithTheProgram() throws Exception {
        Program program = device.load(IMAGE);
        long[] addresses = new long[20];
        try (ExecutorService pool = Executors.newFixedThreadPool(addresses.length)) {
            for (int caller = 0; caller < addresses.length; caller++) {
                long[] address = {0};
                int[] data = range(32);
                pool.submit(() -> {
                            program.kernel("where").run(ONE, address);
                            program.kernel("keep").run(Grid.of(32).block(32), data);
                        })
                        .get();
                assertThat(data[31]).isEqualTo(62);
                addresses[caller] = address[0];
            }
            assertThat(addresses).containsOnly(addresses[0]);
            assertThat(isMapped(addresses[0])).isTrue();

            program.close();

            assertThat(isMapped(addresses[0])).isFalse();
        }
    }

    private int endless(int depth) {
        return depth < 0 ? 0 : endless(depth + 1) + 1;
    }

    private static boolean isMapped(long address) throws IOException {
        List<String> mappings = Files.readAllLines(Path.of("/proc/self/maps"));
        return mappings.stream()
                .map(line -> line.split("[- ]", 3))
                .anyMatch(range -> Long.parseUnsignedLong(range[0], 16) <= address
                        && address < Long.parseUnsignedLong(range[1], 16));
    }
}
