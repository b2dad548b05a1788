package org.joffload.tests.linking;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.lang.foreign.MemorySegment;
import org.joffload.Grid;
import org.joffload.KernelImage;
import org.joffload.Program;
import org.joffload.tests.support.DeviceTest;
import org.junit.jupiter.api.Test;

/** Several CUDA files as one program. */
final class LinkTest extends DeviceTest {
    private static final String SHARED = """
            #pragma once
            struct Vec {
                int x, y;
                __device__ Vec(int x, int y) : x(x), y(y) {}
                __device__ int sum() const;
                __device__ int scaled(int n) const { return n * x; }
            };
            template <int n> struct Row { int cells[n]; };
            template <class T> __device__ T twice(T v) { return v + v; }
            template <class T> __device__ T elsewhere(T v);
            __device__ inline int ticket() { static int next = 0; return atomicAdd(&next, 1); }
            static __device__ int ownTicket() { static int next = 0; return next++; }
            static inline __device__ int withMacro() { return SCALE; }
            namespace fast { __device__ inline int pick() { return 1; } }
            namespace exact { __device__ inline int pick() { return 2; } }
            extern __device__ int total;
            extern __constant__ int weights[];
            __device__ int dot(Vec a, const Row<2>& b, int bias = 1000);
            __device__ int blockSum(int value);
            """;

    static final KernelImage FIRST = KernelImage.cuda("""
            #include "shared.h"
            #include "own.h"
            using namespace fast;
            typedef float real;
            constexpr int n = 3;
            static __device__ int count = 10;
            namespace { __device__ int helper() { return n; } struct Local { int a = 5; }; }
            static __device__ int2 operator+(int2 a, int2 b) { return make_int2(a.x + b.x, 0); }
            static __device__ int max(Vec v) { return max(v.x, v.y); }
            __device__ int kind(float);
            static __global__ void probe(int* out) { *out = 1; }
            __global__ void first(int* out) {
                extern __shared__ float room[];
                room[0] = 1;
                int values[] = {helper(), Local().a, (int)sizeof(real), count++, withMacro(), OWN, pick(), ticket(),
                                ownTicket(), (make_int2(5, 0) + make_int2(2, 0)).x, max(Vec(1, 9)), (int)room[0],
                                dot(Vec(1, 2), Row<2>{{3, 4}}), Vec(1, 2).sum(), elsewhere(4), kind(1), total += weights[1]};
                for (int value : values) *out++ = value;
            }
            __global__ void reduce(int* out) { int sum = blockSum(threadIdx.x); out[threadIdx.x] = sum; }
            int main() { return 0; }
            """)
            .define("SCALE", 100)
            .header("shared.h", SHARED)
            .header("own.h", "#define OWN 7");

    static final KernelImage SECOND = KernelImage.cuda("""
            #include "shared.h"
            #include "own.h"
            using namespace exact;
            typedef double real;
            const int n = 4;
            static __device__ int count = 20;
            namespace { __device__ int helper() { return n; } struct Local { int pad = 0, a = 6; }; }
            static __device__ int2 operator+(int2 a, int2 b) { return make_int2(a.x - b.x, 0); }
            __device__ int total = 50;
            __constant__ int weights[2] = {1, 2};
            __device__ int Vec::sum() const { return x + y; }
            __device__ int dot(Vec a, const Row<2>& b, int bias) { return a.x * b.cells[0] + a.y * b.cells[1] + bias; }
            template <class T> __device__ T elsewhere(T v) { return twice(v) + n; }
            template __device__ int elsewhere<int>(int);
            static __global__ void probe(int* out) { *out = 2; }
            __global__ void second(int* out) {
                extern __shared__ int room[];
                #pragma unroll n
                for (int i = 0; i < n; i++) room[0] = 2;
                int values[] = {helper(), Local().a, (int)sizeof(real), count++, withMacro(), OWN, pick(), ticket(),
                                ownTicket(), (make_int2(5, 0) + make_int2(2, 0)).x, max(1, 8), room[0]};
                for (int value : values) *out++ = value;
            }
            template <int Add> __global__ void late(int* out) { *out = Add + count + total + weights[0] + ticket(); }
            int main() { return 1; }
            """)
            .define("SCALE", 200)
            .header("shared.h", SHARED)
            .header("own.h", "#define OWN 8");

    static final KernelImage THIRD = KernelImage.cuda("""
            __device__ int kind(int) { return -1; }
            __device__ int kind(const float value) { return 32; }
            __device__ int blockSum(int value) {
                __shared__ int parts[4];
                parts[threadIdx.x] = value;
                __syncthreads();
                return parts[0] + parts[1] + parts[2] + parts[3];
            }
            """);

    @Test
    void eachFileKeepsItsOwnNamesAndReachesTheOthersFunctionsAndVariables() {
        Program program = device.load(FIRST.link(SECOND).link(THIRD));

        checkKernels(program);
        int[] out = new int[4];
        program.kernel("reduce").run(Grid.of(4).block(4), out);
        assertThat(out).containsOnly(6);
        assertThat(run(program, "kernel.cu#2::probe", 1)).containsExactly(2);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> program.kernel("probe"))
                .withMessageContainingAll("ambiguous", "kernel.cu#1::probe", "kernel.cu#2::probe");
        assertThat(program.global("kernel.cu#1::count").toArray(JAVA_INT)).containsExactly(11);
        program.global("total").copyFrom(MemorySegment.ofArray(new int[] {300}));
        assertThat(run(program, "late<OWN * n>", 1)).containsExactly(8 * 4 + 21 + 300 + 1 + 2);
    }

    static void checkKernels(Program program) {
        assertThat(run(program, "first", 17))
                .containsExactly(3, 5, 4, 10, 100, 7, 1, 0, 0, 7, 9, 1, 1011, 3, 12, 32, 52);
        assertThat(run(program, "second", 12)).containsExactly(4, 6, 8, 20, 200, 8, 2, 1, 0, 3, 8, 2);
    }

    private static int[] run(Program program, String kernel, int results) {
        int[] out = new int[results];
        program.kernel(kernel).run(ONE.sharedBytes(4), out);
        return out;
    }
}
