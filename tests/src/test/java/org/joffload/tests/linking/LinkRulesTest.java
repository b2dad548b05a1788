package org.joffload.tests.linking;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import org.joffload.CompileException;
import org.joffload.KernelImage;
import org.joffload.Program;
import org.joffload.tests.support.DeviceTest;
import org.junit.jupiter.api.Test;

/** What linking does alike for every back end, so one of them runs this. */
final class LinkRulesTest extends DeviceTest {
    @Test
    void theOrderOfTheFilesChangesNothing() {
        LinkTest.checkKernels(device.load(LinkTest.THIRD.link(LinkTest.SECOND.link(LinkTest.FIRST))));
    }

    @Test
    void aNameThatIsDefinedTwiceOrNeverIsNamed() {
        KernelImage caller = KernelImage.cuda("__device__ int f(int);\n__global__ void k(int* p) { *p = f(*p); }");
        KernelImage one = KernelImage.cuda("__device__ int f(int x) { return 1; }");

        assertThatExceptionOfType(CompileException.class)
                .isThrownBy(() -> device.load(caller.link(one).link(one)))
                .withMessageContainingAll("f is defined twice", "kernel.cu#2", "kernel.cu#3");
        assertThatExceptionOfType(CompileException.class)
                .isThrownBy(
                        () -> device.load(caller.link(KernelImage.cuda("static __device__ int f(int) { return 1; }"))))
                .withMessageContaining("kernel.cu:1: error: f is declared here and used, but is never defined");
        assertThatExceptionOfType(CompileException.class)
                .isThrownBy(() -> device.load(
                        one.link(KernelImage.cuda("extern __device__ int x; __global__ void k() { x = 1; }"))))
                .withMessageContaining("x is declared here and used, but is never defined");
    }

    @Test
    void filesNeedNoSharedHeaderAndKeepTheirAssertionsAndTemplates() {
        String template = "template <int N> __global__ void own(int* p) { *p = N + kBase; }";
        KernelImage caller = KernelImage.cuda("""
                typedef struct { float x, y; } Pair;
                typedef unsigned int u32;
                constexpr int kBase = 1;
                __device__ int sum(Pair, u32, const int* more);
                __global__ void k(int* p) {
                    extern __device__ int three();
                    assert(p);
                    *p = sum(Pair{1, 2}, 4, p) + three();
                }
                """ + template);
        KernelImage callee = KernelImage.cuda("""
                typedef struct { float x; float y; } Pair;
                constexpr int kBase = 2;
                __device__ int sum(Pair p, unsigned n, int const* more) { assert(false); return p.x + p.y + n + *more; }
                __device__ int three() { return 3; }
                """ + template);
        Program program = device.load(caller.link(callee.define("NDEBUG", 1)));
        int[] out = {10};

        program.kernel("k").run(ONE, out);
        assertThat(out).containsExactly(20);
        program.kernel("kernel.cu#2::own<5>").run(ONE, out);
        assertThat(out).containsExactly(7);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> program.kernel("own<5>"))
                .withMessageContainingAll("ambiguous", "kernel.cu#1::own<5>");
        assertThatExceptionOfType(CompileException.class)
                .isThrownBy(() -> device.load(caller.options("--use_fast_math").link(callee)))
                .withMessageContaining("--use_fast_math would apply to all");
    }
}
