package org.joffload.tests.linking;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import org.joffload.Grid;
import org.joffload.KernelImage;
import org.joffload.Program;
import org.joffload.tests.support.DeviceTest;
import org.junit.jupiter.api.Test;

/** What a program shares with the instances of its templates that are compiled later. */
final class OneCopyTest extends DeviceTest {
    private static final KernelImage IMAGE = KernelImage.cuda("""
            __device__ int ticket() { static int next = 0; return atomicAdd(&next, 1); }
            __device__ inline int onlyOfInstances() {
                static int seen[2] = {0, 10}, step = 1;
                for (int step = 0; step < 1; step++) seen[0] += step;
                return [] { return seen[1] += step; }();
            }
            template <class T, int N> __device__ int perType() { static int next = 20; return next++; }
            template <class T> struct Tally { __device__ int take() { static int next = 30; return next++; } };
            template <class T> __device__ int counter = 40;
            __global__ void plain(int* out) { out[0] = ticket(); out[1] = counter<int>++; }
            template <class T, int Copy> __global__ void take(int* out) {
                static __shared__ int block;
                if (threadIdx.x == 0) block = blockIdx.x;
                __syncthreads();
                ticket();
                if (threadIdx.x + blockIdx.x > 0) { out[5 + blockIdx.x] = block; return; }
                out[0] = onlyOfInstances();
                out[1] = perType<T, 1>();
                out[2] = perType<int, Copy + 2>();
                out[3] = Tally<T>().take();
                out[4] = counter<T>++;
            }
            """);

    @Test
    void staticsAndVariableTemplatesExistOnceForEachLoad() {
        Program program = device.load(IMAGE);

        assertThat(take(program, "take<int, 0>")).containsExactly(11, 20, 20, 30, 40, 0, 1);
        assertThat(plain(program)).containsExactly(64, 41);
        assertThat(take(program, "take<int, 1>")).containsExactly(12, 21, 20, 31, 42, 0, 1);
        assertThat(take(program, "take<float, 1>")).containsExactly(13, 20, 21, 30, 40, 0, 1);
        assertThat(plain(program)).containsExactly(193, 43);
        assertThat(plain(device.load(IMAGE))).containsExactly(0, 40);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> program.global("next"))
                .withMessageEndingWith("present: none");
    }

    private static int[] take(Program program, String instance) {
        int[] out = new int[7];
        program.kernel(instance).run(Grid.ofBlocks(2).block(32), out);
        return out;
    }

    private static int[] plain(Program program) {
        int[] out = new int[2];
        program.kernel("plain").run(ONE, out);
        return out;
    }
}
