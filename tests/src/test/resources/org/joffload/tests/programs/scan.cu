// An inclusive prefix sum of any length: warps, then blocks, then the blocks' totals.
#include "common/check.h"

namespace prefix {
namespace detail {

static constexpr unsigned kWarp = 32;

__device__ inline int warpScan(int value) {
    const unsigned lane = threadIdx.x & (kWarp - 1);
#pragma unroll
    for (unsigned d = 1; d < kWarp; d <<= 1) {
        int below = __shfl_up_sync(~0u, value, d);
        if (lane >= d) value += below;
    }
    return value;
}

__device__ int blockScan(int value) {
    __shared__ int warpTotals[kWarp];
    const unsigned warp = threadIdx.x / kWarp, lane = threadIdx.x % kWarp;

    value = warpScan(value);
    if (lane == kWarp - 1) warpTotals[warp] = value;
    __syncthreads();
    if (warp == 0) warpTotals[lane] = warpScan(lane < blockDim.x / kWarp ? warpTotals[lane] : 0);
    __syncthreads();
    return warp > 0 ? value + warpTotals[warp - 1] : value;
}

}  // namespace detail

__global__ void scanBlocks(int* data, int* totals, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int sum = detail::blockScan(i < n ? data[i] : 0);
    if (i < n) data[i] = sum;
    if (totals != nullptr && threadIdx.x == blockDim.x - 1) totals[blockIdx.x] = sum;
}

__global__ void addTotals(int* data, const int* totals, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (blockIdx.x > 0 && i < n) data[i] += totals[blockIdx.x - 1];
}

void inclusive(int* data, int n, int threads = 256) {
    int blocks = divUp(n, threads);
    int* totals = blocks > 1 ? managedArray<int>(blocks) : nullptr;
    scanBlocks<<<blocks, threads>>>(data, totals, n);
    if (totals) {
        inclusive(totals, blocks);
        addTotals<<<blocks, threads>>>(data, totals, n);
    }
    gpuCheck(cudaDeviceSynchronize());
    gpuCheck(cudaFree(totals));
}

}  // namespace prefix

auto main() -> int {
    const int n = 1 << 20;
    int* data = managedArray<int>(n);
    for (int i = 0; i < n; ++i) data[i] = 1;
    prefix::inclusive(data, n);
    puts(data[n - 1] == n ? "PASSED" : "FAILED");
}
