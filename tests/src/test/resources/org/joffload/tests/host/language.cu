// What the host device offers of CUDA C++, beyond the conformance suite's kernels.
#include <cuda_runtime.h>

__device__ int counter = 5;
__constant__ float weights[3] = {1, 2, 3}, bias;
__device__ const int fixed[2] = {7, 8};
struct Point {
    int x;
    float y;
    __device__ float sum() const { return x + y; }
};
__device__ Point origin{1, 2.5f};

__global__ void useGlobals(float* out) {
    out[0] = weights[0] + weights[1] + weights[2] + bias + origin.sum() + fixed[1];
    atomicAdd(&counter, 1);
}

namespace outer::inner {
static __device__ unsigned hits;
static __global__ void twin(int* out) { out[0] = 1, hits++; }
__global__ void declaredFirst(int* out);
}  // namespace outer::inner
__global__ void outer::inner::declaredFirst(int* out) { out[0] = 2 + hits; }

namespace other {
__global__ void twin(int* out) { out[0] = 3; }
}  // namespace other

extern "C" {
__global__ __launch_bounds__(64) void withCLinkage(int* __restrict__ out) { out[0] = 5; }
}

// The C library has a function of this name.
__global__ void index(int* out) { out[0] = 4; }

// __global__ void inComment(int* out) {}
#define MAKE_KERNEL(name, Type) \
    __global__ void name(Type* out) { out[0] = sizeof("__global__ void inString() {"); }
MAKE_KERNEL(fromMacro, short)

template <class T>
__global__ void generic(T* out) {
    out[0] = 1;
}

template <class A, class B>
struct Pick {
    using Second = B;
};
enum class Level : unsigned char { kLow, kHigh = 200 };
__global__ void typesFromTheCompiler(Pick<int, double>::Second value, bool flag, Level level, const decltype(1L)* in,
                                     double (*out)[2]) {
    (*out)[0] = value + in[0];
    (*out)[1] = flag + int(level);
}

extern __shared__ float dynamicFloats[];
__device__ float* ownDynamicMemory() {
    extern __shared__ __align__(16) unsigned char bytes[];
    return reinterpret_cast<float*>(bytes);
}
__global__ void dynamicAliases(float* out) {
    dynamicFloats[threadIdx.x] = threadIdx.x;
    __syncthreads();
    out[threadIdx.x] = ownDynamicMemory()[blockDim.x - 1 - threadIdx.x];
}

template <int Size>
__device__ int blockSum(int value) {
    __shared__ int part[Size];
    int thread = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
    part[thread] = value;
    __syncthreads();
    for (int step = Size / 2; step > 0; step /= 2) {
        if (thread < step) part[thread] += part[thread + step];
        __syncthreads();
    }
    return part[0];
}
__global__ void barrierInFunction(int* out) {
    int sum = blockSum<1024>(threadIdx.x + threadIdx.y + threadIdx.z + blockIdx.x);
    if (threadIdx.x == 3 && threadIdx.y == 2 && threadIdx.z == 1) out[blockIdx.x] = sum;
}

__global__ void votes(int* out) {
    for (int round = 0; round < 4; round++) out[round] = __syncthreads_count(threadIdx.x < 3 + round);
    out[4] = __syncthreads_and(threadIdx.x < 5);
    out[5] = __syncthreads_or(threadIdx.x == 5);
}

__global__ void atomics(int* ints, unsigned* wrapping, unsigned long long* wide, float* single, double* twice) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    atomicSub(&ints[0], 2);
    atomicMin(&ints[1], -i);
    atomicOr(&ints[2], 1 << i % 20);
    atomicAnd(&ints[3], ~(1 << i % 20));
    atomicXor(&ints[4], i == 7);
    for (int seen = 0, before; (before = atomicCAS(&ints[5], seen, seen + 3)) != seen;) seen = before;
    atomicAdd(&ints[7], atomicExch(&ints[6], 1));
    atomicInc(&wrapping[0], 6);
    atomicDec(&wrapping[1], 6);
    atomicAdd(wide, 1ull << 32);
    atomicAdd(single, 0.5f);
    atomicAdd(twice, 0.25);
}

__global__ void moreMaths(float nan, float* out) {
    out[0] = fminf(nan, 1) + fmaxf(2, nan) + min(3, 4u) + max(1.0, 2.0f);
    out[1] = rsqrtf(4) + __expf(0) + __saturatef(3) + normcdff(0) + powf(2, 3) + fabsf(-1.0f) + floorf(1.5f);
    out[2] = __popc(7) + __clz(1) + __ffs(8) + __int_as_float(__float_as_int(1.0f) + (1 << 23));
    out[3] = alignof(float4) + alignof(double2) + sizeof(int3) + make_int2(1, 2).y;
}

__global__ void moreBits(unsigned* out) {
    out[0] = __brev(6), out[1] = __byte_perm(0x33221100, 0x77665544, 0x7410), out[2] = __mul24(0x1FFFFFF, 3);
    out[3] = __umul64hi(1ull << 63, 6) + (__brevll(1) >> 63);
}

__device__ int broadcast(int* __restrict__ place, int value) {
    if (threadIdx.x == 1) *place = value;
    __syncthreads();
    int seen = *place;
    __syncthreads();
    return seen;
}
__global__ void restrictedAcrossBarriers(int* out) {
    __shared__ int place;
    int first = broadcast(&place, 8 * threadIdx.x);
    out[threadIdx.x] = first + broadcast(&place, 16 * threadIdx.x);
}

#define UNROLL 2
extern __shared__ float dynamicFloats[];
__global__ void sharedSpellings(long* out) {
    __shared__ char odd;
    __shared__ float plain[8];
    alignas(256) __shared__ int wide[3];
    extern __shared__ int late[];
    out[0] = long(plain) % 16 + long(wide) % 256;
    odd = 1;
#pragma unroll UNROLL
    for (int i = 0; i < 2; i++) [=] { late[i] = 2; }();
    out[1] = late[1] + odd;
}

struct Cells {
    int values[2];
};
__global__ void writesItsOwnCopy(Cells cells, int* out) {
    int* mine = (int*)cells.values;
    mine[0] += threadIdx.x;
    out[threadIdx.x] = mine[0];
}

__global__ void check(int bad, int* data) {
    data[blockIdx.x * blockDim.x + threadIdx.x] = 1;
    assert(blockIdx.x != bad);
}

__global__ void trapOnFibre(int* data) {
    data[0] = blockSum<4>(1);
    if (threadIdx.x == 2) __trap();
}

// Ends only if it runs at the same time as someone who changes the flag.
__global__ void spin(volatile int* flag) {
    while (*flag == 0) {
    }
}

// Each block waits for all the others, so it ends only if they run side by side.
__global__ void meet(int* arrived) {
    atomicAdd(arrived, 1);
    while (atomicAdd(arrived, 0) < gridDim.x) {
    }
}

__global__ void lastOfWideGrid(unsigned* out) {
    if (blockIdx.x == gridDim.x - 1) *out = blockIdx.x;
}
