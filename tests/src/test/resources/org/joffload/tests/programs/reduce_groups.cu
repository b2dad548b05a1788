// Sums and maxima with cooperative groups.
#include <climits>
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include "common/check.h"

namespace cg = cooperative_groups;

template <unsigned Size, class Parent>
__device__ long long tileSum(cg::thread_block_tile<Size, Parent> tile, long long value) {
    for (int offset = tile.size() / 2; offset > 0; offset /= 2) value += tile.shfl_down(value, offset);
    return value;
}

__global__ void sumAndMax(const int* values, int n, unsigned long long* sum, int* largest) {
    __shared__ long long partial[32];
    cg::thread_block block = cg::this_thread_block();
    cg::thread_block_tile<32> warp = cg::tiled_partition<32>(block);

    long long mine = 0;
    int best = INT_MIN;
    for (int i = block.group_index().x * block.size() + block.thread_rank(); i < n; i += gridDim.x * block.size()) {
        mine += values[i];
        best = max(best, values[i]);
    }
    mine = cg::reduce(warp, mine, cg::plus<long long>());
    best = cg::reduce(warp, best, cg::greater<int>());
    if (warp.thread_rank() == 0) {
        partial[warp.meta_group_rank()] = mine;
        atomicMax(largest, best);
    }
    cg::sync(block);

    if (warp.meta_group_rank() == 0) {
        mine = tileSum(warp, warp.thread_rank() < warp.meta_group_size() ? partial[warp.thread_rank()] : 0);
        if (block.thread_rank() == 0) atomicAdd(sum, (unsigned long long)mine);
    }
}

// Eight threads for each short row.
__global__ void rowSums(const int* values, int rows, int columns, long long* sums) {
    auto tile = cg::tiled_partition<8>(cg::this_thread_block());
    int row = blockIdx.x * tile.meta_group_size() + tile.meta_group_rank();
    if (row >= rows) return;

    long long mine = 0;
    for (int c = tile.thread_rank(); c < columns; c += tile.size()) mine += values[row * columns + c];
    mine = tileSum(tile, mine);
    if (tile.thread_rank() == 0) sums[row] = mine;
}

int main() {
    const int rows = 1000, columns = 20;
    int *values = managedArray<int>(rows * columns), *largest = managedArray<int>(1);
    auto* sum = managedArray<unsigned long long>(1);
    auto* sums = managedArray<long long>(rows);
    for (int i = 0; i < rows * columns; i++) values[i] = rand();
    *sum = *largest = 0;

    sumAndMax<<<16, 256>>>(values, rows * columns, sum, largest);
    rowSums<<<divUp(rows, 16), 128>>>(values, rows, columns, sums);
    gpuCheck(cudaDeviceSynchronize());
    printf("sum %llu, largest %d, first row %lld\n", *sum, *largest, sums[0]);
}
