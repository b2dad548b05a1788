package org.joffload.plugin.host.lowering;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import org.joffload.cudafrontend.DeviceCode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

final class LoweringTest {
    private static final String HELPERS =
            "__device__ void wait() { __syncthreads(); } __device__ int twice(int v) { return 2 * v; }"
                    + " __device__ void count(int* p) { atomicAdd(p, 1); }"
                    + " struct Helper { __device__ void meet() { wait(); } };";

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "runRewrittenBlock | int i = threadIdx.x; if (i < n) p[i] = twice(i);",
                "runRewrittenBlock | float sum = p[0]; for (int s = n / 2; s > 0; s >>= 1) { sum += s; __syncthreads(); } *p = sum;",
                "runRewrittenBlock | if (p[0]) return; __syncthreads(); p += threadIdx.x; *p = 1;",
                "runPlainBlock | again: if (n--) goto again;",
                "runPlainBlock | static int calls; *p = calls++;",
                "runRewrittenBlock | wait();",
                "runBlockOnFibres | n > 0 ? wait() : wait();",
                "runRewrittenBlock | int s = n; while (s > 0) { p[threadIdx.x] += s; __syncthreads(); s /= 2; }",
                "runBlockOnFibres | int s = n; while (s > 0) { __syncthreads(); s -= threadIdx.x; }",
                "runBlockOnFibres | *p = __shfl_down_sync(-1, n, 1);",
                "runBlockOnFibres | __shared__ volatile int s[32]; s[threadIdx.x] = n;",
                "runBlockOnFibres | while (*p) __syncthreads();",
                "runBlockOnFibres | for (int i = threadIdx.x; i < n; i += 32) __syncthreads();",
                "runBlockOnFibres | for (int i = 0; i < n; i++) { __syncthreads(); i += *p; }",
                "runRewrittenBlock | auto v = p[0]; for (int i = 0; i < n; i++) __syncthreads(); *p = v + static_cast<float>(n);",
                "runBlockOnFibres | Helper h; h.meet();",
                "runBlockOnFibres | const int size = twice(2); __shared__ int s[size]; __syncthreads();"
            })
    void eachKernelGetsTheFastestWayThatIsSafe(String way, String body) {
        String lowered = lower(HELPERS + " __global__ void k(int n, int* p) { " + body + " }");
        assertThat(lowered).contains("runThread<joffload_kernel_0>, ::joffload::" + way);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "true | inLanes | int s = 0; for (int j = 0; j < n; j++) s += p[j * n + i]; p[i] = s;",
                "true | inLanes | int v = p[i]; while (v > 1) v = twice(v) % 7; p[i] = v;",
                "false | inLanes | int s = 0; for (int j = p[i]; j < p[i + 1]; j++) s += p[p[j]]; p[i] = s;",
                "true | inLanes | int a = 0, b = n; while (a < b) { int m = (a + b) / 2; if (p[m] < i) a = m + 1; else b = m; } p[i] = a;",
                "false | inLanes | int a = p[i], b = i; while (a < n && b < n) { if (p[a] < p[b]) a++; else b++; } p[i] = a;",
                "false | inLanes | for (int j = 0; j < n; j++) p[i * n + j] = j;",
                "false | inLanes | while (atomicCAS(p, 0, 1)) {} for (int j = 0; j < n; j++) p[i] += j;",
                "false | inLanes | int d = 0; while (!d) { __threadfence(); if (p[i / 2]) d = p[i / 2]; } p[i] = d;",
                "false | inLanes | int d = 0; while (!d) { __nanosleep(9); if (p[i / 2]) d = p[i / 2]; } p[i] = d;",
                "false | inLanes | while (!__ldcv(p + i - 1)) {} p[i] = 1;",
                "false | inLanes | while (!__ldcg(p + i - 1)) {} p[i] = 1;",
                "false | inLanes | int s = 0; for (int j = 0; j < p[i]; j++) s += p[j * n + i]; p[i] = s;",
                "true | inLanes | for (int j = 0; j < n; j++) p[i] += j; __threadfence();",
                "false | inLanes | bool is = false; for (int j = p[i]; j < n && !is; j++) if (p[j] == i) is = true; p[i] = is;",
                "false | inLanes | int is = 0; for (int j = p[i]; j < n && !is; j++) if (p[j] == i) is = -1; p[i] = is;",
                "true | shorten | if (i > 0 && !(n <= i + 1)) p[i] = 1;",
                "false | shorten | if (i % 2 < n) p[i] = 1;",
                "true | in_block | __shared__ int s[4]; atomicAdd(&s[n], 1);",
                "false | in_block | __shared__ int s[4]; { int* s = p; atomicAdd(&s[n], 1); }",
                "false | in_block | __shared__ int* s[4]; atomicAdd(&s[n][0], 1);",
                "true | in_block | __shared__ int s[4][4]; atomicAdd(s[n] + i, 1);",
                "false | in_block | __shared__ int s[4]; atomicAdd(s[n] + p, 1);",
                "false | in_block | __shared__ int s; atomicAdd(s + p, 1);",
                "true | runBlockByThread, true | p[i] = n;",
                "false | runBlockByThread, true | p[i] = blockIdx.x;"
            })
    void eachSpeedUpIsUsedWhereItIsSafeAndPays(boolean isUsed, String sign, String body) {
        String lowered = lower(HELPERS
                + " __global__ void k(int n, int* p) { int i = blockIdx.x * blockDim.x + threadIdx.x; " + body + " }");

        assertThat(lowered.contains(sign)).as(lowered).isEqualTo(isUsed);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "runs on fibres: k.cu:2: __shfl_sync is a warp function | if (p[i]) *p = __shfl_sync(-1, n, 1);",
                "runs on fibres: k.cu:2: the control of a loop around a barrier reads memory | while (*p) __syncthreads();",
                "runs on fibres: k.cu:2: r lives across a barrier, and is a reference | int& r = p[i]; __syncthreads(); r++;",
                "runs on fibres: k.cu:2: wait leads to a barrier or a warp function, and is not inlined: other parts | n ? wait() : wait();",
                "runs as it was written: k.cu:2: it has a static variable | static int calls; p[i] = calls++;",
                "runs partly scalar: k.cu:2: atomicAdd has no vector form | atomicAdd(p, i);",
                "runs partly scalar: k.cu:2: an integer division by a variable | p[i] = i / n;",
                "runs partly scalar: k.cu:2: an integer division by a variable | p[i] = p[i] / n;",
                "runs partly scalar: k.cu:2: an integer division by a variable | p[i] = (i + 1) % n;",
                "runs partly scalar: k.cu:2: count calls a function that has no vector form | count(p);",
                "runs partly scalar: k.cu:2: a loop walks along the thread's own row | for (int j = 0; j < n; j++) p[i * n + j] = j;"
            },
            quoteCharacter = '"')
    void theRemarksSayWhereAndWhyAKernelIsSlow(String remark, String body) {
        assertThat(lower("\n# 1 \"k.cu\"\n" + HELPERS + " __global__ void k(int n, int* p) { int i = threadIdx.x;\n"
                        + body + " }"))
                .contains("kernel k " + remark);
    }

    @Test
    void aKernelThatIsVectorisedHasNoRemark() {
        assertThat(lower("__global__ void k(int* p) { p[threadIdx.x] /= 2; }"))
                .contains(Lowering.REMARKS + "[] = \"\";");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "struct Shape { virtual int at(); }; struct Own : Shape { int at() { return threadIdx.x; } };",
                "int own() { return threadIdx.x; } __global__ void set(int (**slot)()) { *slot = own; }"
            })
    void blocksStayApartIfAnotherKernelMayHaveLeftCodeThatTellsThem(String others) {
        String kernel = "__global__ void k(int* p) { p[blockIdx.x * blockDim.x + threadIdx.x] = call(p); }";
        assertThat(lower(kernel)).contains("runBlockByThread, true");
        assertThat(lower(others + kernel)).doesNotContain("runBlockByThread, true");
    }

    @Test
    void aLockThatIsGivenAsAnObjectKeepsLoopsOutOfLanes() {
        String kernel = "__global__ void k(Lock lock, int* p) { for (int j = 0; j < 9; j++) lock.take(); }";
        assertThat(lower("struct Lock { void take() {} };" + kernel)).contains("inLanes");
        assertThat(lower("struct Lock { int* at; void take() { atomicCAS(at, 0, 1); } };" + kernel))
                .doesNotContain("inLanes");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "template <class T> T sum(T v); template <> int sum<int>(int v) { return __shfl_sync(-1, v, 1); }",
                "struct Warp { int sum(int v); }; int Warp::sum(int v) { return __shfl_sync(-1, v, 1); }"
            })
    void aWarpFunctionSendsOnlyTheKernelsThatCallItToFibres(String function) {
        assertThat(lower(function + "__global__ void k(int* p) { p[threadIdx.x] = 1; }"))
                .doesNotContain("runBlockOnFibres");
        assertThat(lower(function + "__global__ void k(int* p) { *p = w.sum(1); }"))
                .doesNotContain("runRewrittenBlock");
    }

    @Test
    void aWalkAlongLinksRunsInLanesExceptWithClang() {
        String walk = "__global__ void k(int* p) { int at = threadIdx.x;"
                + " while (at > 0) { if (p[at] % 2) at = p[at + 1]; else at = p[at + 2]; } *p = at; }";
        assertThat(lower(walk)).contains("inLanes");
        assertThat(lower("struct joffload_compiler_is_clang; " + walk)).doesNotContain("inLanes");
    }

    @Test
    void aBarrierThatCanRunUnnamedSendsEveryKernelToFibres() {
        String source = "struct S {}; __device__ void operator!(S) { __syncthreads(); } __global__ void k(S s) { !s; }";
        assertThat(lower(source)).doesNotContain("runRewrittenBlock", "runPlainBlock");
    }

    @Test
    void theUsersLinesGoOnAfterTheAddedCode() {
        String lowered = lower("\n# 7 \"a b.cu\" 2\n\n__global__ void k() {\n}\n");
        assertThat(lowered).contains("\n# 9 \"a b.cu\"\n");
    }

    @Test
    void damagedSourceIsLeftForTheCompilerToRejectWithItsLinesInPlace() {
        List<String> words = List.of(
                ("namespace n { extern __shared__ float d [ ] ; __device__ int g = 1 ; template < class T > struct A { } ;"
                                + " __global__ void k ( int n , int * p ) { int i = blockIdx . x + threadIdx . x , a [ 2 ] ; if ( i > n ) return ;"
                                + " for ( int s = 0 ; s < n ; s ++ ) { __syncthreads ( ) ; do p [ i ] = ' ' ; while ( 0 ) ; } } }")
                        .split(" ", -1));
        SplittableRandom random = new SplittableRandom(1);
        for (int round = 0; round < 3000; round++) {
            List<String> damaged = new ArrayList<>(words);
            for (int edits = random.nextInt(1, 4); edits > 0; edits--) {
                damaged.set(
                        random.nextInt(words.size()),
                        random.nextBoolean() ? "" : words.get(random.nextInt(words.size())));
            }
            String source = String.join("\n", damaged);
            assertThat(lower(source).replaceAll("(?s)\n# 1 \"joffload.*?\n# \\d+ \n", ""))
                    .as(String.join(" ", damaged))
                    .hasLineCount(words.size() + 1); // The remarks come last.
        }
    }

    /** Takes a source whose last kernel is k. */
    private static String lower(String source) {
        DeviceCode.Kernel kernel = new DeviceCode.Kernel(0, "k", "", List.of(), Optional.empty());
        String text = source + " static constexpr auto " + kernel.pointer() + " = &k;\n";
        return new Lowering(text, new DeviceCode(text, Map.of(), List.of(kernel), List.of()), false).withThreadLoops();
    }
}
