// Keeps the values that pass a test. A warp takes its room in the output with one atomic.
#include "common/check.h"

struct MultipleOf {
    int divisor;
    __host__ __device__ bool operator()(int value) const { return value % divisor == 0; }
    void describe() const { printf("multiples of %d", divisor); }
};

template <typename Predicate>
__global__ void compact(const int* in, int n, int* out, int* count, Predicate keep) {
    const int lane = threadIdx.x % 32;
    // The bound is the same for a whole warp, so that all its lanes vote.
    for (int base = blockIdx.x * blockDim.x + threadIdx.x - lane; base < n; base += gridDim.x * blockDim.x) {
        const bool kept = base + lane < n && keep(in[base + lane]);
        if (!__any_sync(0xffffffff, kept)) continue;

        const unsigned votes = __ballot_sync(0xffffffff, kept);
        if (kept) {
            const int leader = __ffs(votes) - 1;
            int start;
            if (lane == leader) start = atomicAdd(count, __popc(votes));
            start = __shfl_sync(votes, start, leader);
            out[start + __popc(votes & ((1u << lane) - 1))] = in[base + lane];
        }
    }
}

int main() {
    const int n = 1000000;
    int *in = managedArray<int>(n), *out = managedArray<int>(n), *count = managedArray<int>(1);
    for (int i = 0; i < n; i++) in[i] = rand();
    *count = 0;

    MultipleOf test{7};
    compact<<<80, 256>>>(in, n, out, count, test);
    gpuCheck(cudaDeviceSynchronize());
    test.describe();
    printf(": %d\n", *count);
}
