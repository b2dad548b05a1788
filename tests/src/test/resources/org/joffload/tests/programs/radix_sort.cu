// One stable pass of a radix sort: count each block's digits, add them up on the host, and scatter.
#include <stdint.h>
#include <algorithm>
#include <numeric>
#include "common/check.h"

#define BITS 4
#define BUCKETS (1 << BITS)
#define THREADS 128
#define WARPS (THREADS / 32)

static_assert(BUCKETS <= THREADS, "a thread looks after each bucket");

static __device__ __inline__ uint32_t digitOf(uint32_t key, int shift) { return (key >> shift) & (BUCKETS - 1); }

__global__ void countDigits(const uint32_t* keys, uint32_t n, int shift, uint32_t* counts) {
    __shared__ uint32_t local[BUCKETS];
    uint32_t i = blockIdx.x * THREADS + threadIdx.x;
    if (threadIdx.x < BUCKETS) local[threadIdx.x] = 0;
    __syncthreads();
    if (i < n) atomicInc(&local[digitOf(keys[i], shift)], UINT32_MAX);
    __syncthreads();
    if (threadIdx.x < BUCKETS) counts[threadIdx.x * gridDim.x + blockIdx.x] = local[threadIdx.x];
}

// The lanes among `active` whose digit is this lane's.
__device__ uint32_t peersOf(uint32_t digit, uint32_t active) {
#if __CUDA_ARCH__ >= 700
    return __match_any_sync(active, digit);
#else
    uint32_t peers = active;
    for (int bit = 0; bit < BITS; bit++) {
        uint32_t set = __ballot_sync(active, digit >> bit & 1);
        peers &= (digit >> bit & 1) ? set : ~set;
    }
    return peers;
#endif
}

__global__ __launch_bounds__(THREADS, 2) void scatter(const uint32_t* keys, uint32_t* sorted, uint32_t n, int shift,
                                                      const uint32_t* starts) {
    __shared__ uint32_t perWarp[WARPS][BUCKETS];
    const uint32_t i = blockIdx.x * THREADS + threadIdx.x, warp = threadIdx.x >> 5, lane = threadIdx.x & 31;
    if (lane < BUCKETS) perWarp[warp][lane] = 0;
    __syncwarp();

    uint32_t key = 0, digit = 0, rank = 0;
    const uint32_t active = __ballot_sync(0xFFFFFFFFu, i < n);
    if (i < n) {
        key = keys[i];
        digit = digitOf(key, shift);
        uint32_t peers = peersOf(digit, active);
        rank = __popc(peers & ((1u << lane) - 1));
        if (rank == 0) perWarp[warp][digit] = __popc(peers);
    }
    __syncthreads();
    if (i < n) {
        for (uint32_t w = 0; w < warp; w++) rank += perWarp[w][digit];
        sorted[starts[digit * gridDim.x + blockIdx.x] + rank] = key;
    }
}

int main() {
    const int n = 100000, blocks = divUp(n, THREADS);
    uint32_t *keys = managedArray<uint32_t>(n), *other = managedArray<uint32_t>(n);
    uint32_t* counts = managedArray<uint32_t>(BUCKETS * blocks);
    std::generate(keys, keys + n, [] { return (uint32_t)rand(); });

    for (int shift = 0; shift < 32; shift += BITS) {
        countDigits<<<blocks, THREADS>>>(keys, n, shift, counts);
        gpuCheck(cudaDeviceSynchronize());
        std::exclusive_scan(counts, counts + BUCKETS * blocks, counts, 0u);
        scatter<<<blocks, THREADS>>>(keys, other, n, shift, counts);
        std::swap(keys, other);
    }
    gpuCheck(cudaDeviceSynchronize());
    return std::is_sorted(keys, keys + n) ? 0 : 1;
}
