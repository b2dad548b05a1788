// Lloyd's algorithm. Blocks gather their sums in shared memory before they add them to the global ones.
#include <float.h>
#include <time.h>
#include "common/check.h"

#ifndef DIMS
#define DIMS 3
#endif

int verbose = getenv("VERBOSE") != NULL;

__host__ __device__ float distance2(const float* a, const float* b) {
    float sum = 0;
    for (int d = 0; d < DIMS; d++) {
#ifdef __CUDA_ARCH__
        sum = __fmaf_rn(a[d] - b[d], a[d] - b[d], sum);
#else
        sum += powf(a[d] - b[d], 2);
#endif
    }
    return sum;
}

__global__ void assign(const float (*points)[DIMS], int n, const float* centres, int k, int* labels, float* sums,
                       int* sizes, int* moved) {
    extern __shared__ __align__(sizeof(float)) unsigned char memory[];
    float* blockSums = (float*)memory;
    int* blockSizes = (int*)&blockSums[k * DIMS];
    for (int j = threadIdx.x; j < k * DIMS; j += blockDim.x) blockSums[j] = 0;
    for (int j = threadIdx.x; j < k; j += blockDim.x) blockSizes[j] = 0;
    __syncthreads();

    int i = threadIdx.x + blockIdx.x * blockDim.x, changed = 0;
    if (i < n) {
        int nearest = 0;
        float least = FLT_MAX;
        for (int c = 0; c < k; c++) {
            float d = distance2(points[i], centres + c * DIMS);
            if (d < least) least = d, nearest = c;
        }
        changed = labels[i] != nearest;
        labels[i] = nearest;
        for (int d = 0; d < DIMS; d++) atomicAdd(&blockSums[nearest * DIMS + d], points[i][d]);
        atomicAdd(&blockSizes[nearest], 1);
    }
    changed = __syncthreads_count(changed);

    for (int j = threadIdx.x; j < k * DIMS; j += blockDim.x) atomicAdd(sums + j, blockSums[j]);
    for (int j = threadIdx.x; j < k; j += blockDim.x) atomicAdd(sizes + j, blockSizes[j]);
    if (!threadIdx.x) atomicAdd(moved, changed);
}

// One block, with a row of threads for each centre. It also clears the sums for the next round.
__global__ void recentre(float* centres, float* sums, int* sizes) {
    int c = threadIdx.y, j = c * DIMS + threadIdx.x;
    if (sizes[c] > 0) centres[j] = sums[j] / sizes[c];
    __syncthreads();
    sums[j] = 0;
    if (threadIdx.x == 0) sizes[c] = 0;
}

int main() {
    const int n = 50000, k = 8;
    float(*points)[DIMS] = managedArray<float[DIMS]>(n);
    float *centres = managedArray<float>(k * DIMS), *sums = managedArray<float>(k * DIMS);
    int *labels = managedArray<int>(n), *sizes = managedArray<int>(k), *moved = managedArray<int>(1);
    srand(time(NULL));
    for (int i = 0; i < n * DIMS; i++) points[i / DIMS][i % DIMS] = centres[i % (k * DIMS)] = rand() % 100;
    gpuCheck(cudaMemset(sums, 0, k * DIMS * sizeof(float)));
    gpuCheck(cudaMemset(sizes, 0, k * sizeof(int)));

    do {
        *moved = 0;
        assign<<<divUp(n, 256), 256, k*(DIMS + 1) * sizeof(float)>>>(points, n, centres, k, labels, sums, sizes, moved);
        recentre<<<1, dim3(DIMS, k)>>>(centres, sums, sizes);
        gpuCheck(cudaDeviceSynchronize());
        if (verbose) printf("%d moved\n", *moved);
    } while (*moved > n / 1000);
}
