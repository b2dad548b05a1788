// Smooths rows of different lengths until they are flat enough. Spare threads leave before the first barrier.
#include "common/check.h"

#define MAX_LENGTH 96

__shared__ int row[MAX_LENGTH];

__device__ __noinline__ void publish(int value) {
    __syncthreads();  // Everyone has read the old row.
    row[threadIdx.x] = value;
    __syncthreads();
}

__device__ int smoothed(int length) {
    int t = threadIdx.x;
    return (row[(t + length - 1) % length] + 2 * row[t] + row[(t + 1) % length]) / 4;
}

__global__ void smoothRows(int* values, const int* offsets, int* roundsTaken, int tolerance) {
    const int start = offsets[blockIdx.x], length = offsets[blockIdx.x + 1] - start;
    if (length == 0) return;
    if (threadIdx.x >= length) return;

    int mine = values[start + threadIdx.x], rounds = 0;
    while (true) {
        publish(mine);
        int next = smoothed(length);
        if (!__syncthreads_or(abs(next - mine) > tolerance)) break;
        mine = next;
        rounds++;
    }
    values[start + threadIdx.x] = mine;
    if (threadIdx.x != 0) return;
    roundsTaken[blockIdx.x] = rounds;
}

int main() {
    const int rows = 50;
    int *offsets = managedArray<int>(rows + 1), *rounds = managedArray<int>(rows);
    offsets[0] = 0;
    for (int r = 0; r < rows; r++) offsets[r + 1] = offsets[r] + 1 + rand() % MAX_LENGTH;
    int* values = managedArray<int>(offsets[rows]);
    for (int i = 0; i < offsets[rows]; i++) values[i] = rand() % 1000;

    smoothRows<<<rows, MAX_LENGTH>>>(values, offsets, rounds, 10);
    gpuCheck(cudaDeviceSynchronize());
    printf("the first row took %d rounds\n", rounds[0]);
}
