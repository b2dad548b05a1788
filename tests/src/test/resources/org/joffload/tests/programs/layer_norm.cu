// Layer normalisation, with a block for each row and the moments in one pass.
#include "common/check.h"

namespace nn::ops {

struct Moments {
    float count, mean, m2;

    __device__ void add(float x) { merge({1.0f, x, 0.0f}); }

    __device__ void merge(const Moments& other) {
        if (other.count == 0) return;
        float total = count + other.count, delta = other.mean - mean;
        mean += delta * other.count / total;
        m2 += other.m2 + delta * delta * count * other.count / total;
        count = total;
    }

    __device__ Moments shuffledDown(int lanes) const {
        return {__shfl_down_sync(~0u, count, lanes), __shfl_down_sync(~0u, mean, lanes),
                __shfl_down_sync(~0u, m2, lanes)};
    }

    __host__ __device__ float variance() const { return m2 / count; }

    __host__ void print() const { printf("mean %f, variance %f\n", mean, variance()); }
};

__device__ Moments blockMoments(Moments m) {
    static __shared__ Moments warps[32];
    for (int lanes = 16; lanes > 0; lanes /= 2) m.merge(m.shuffledDown(lanes));
    if (threadIdx.x % 32 == 0) warps[threadIdx.x / 32] = m;
    __syncthreads();

    Moments all = {};
    for (unsigned w = 0; w < blockDim.x / 32; ++w) all.merge(warps[w]);
    return all;
}

__global__ void layerNorm(const float* x, const float* gamma, const float* beta, float* y, Moments* saved, int width,
                          float eps = 1e-5f) {
    const size_t base = size_t(blockIdx.x) * width;
    Moments m = {};
    for (int i = threadIdx.x; i < width; i += blockDim.x) m.add(x[base + i]);
    m = blockMoments(m);

    const float scale = rsqrtf(m.variance() + eps);
    for (int i = threadIdx.x; i < width; i += blockDim.x)
        y[base + i] = (x[base + i] - m.mean) * scale * gamma[i] + (beta ? beta[i] : 0.0f);
    if (threadIdx.x == 0) saved[blockIdx.x] = m;
}

}  // namespace nn::ops

using nn::ops::Moments;
using namespace nn;

int main() {
    const int rows = 64, width = 768;
    float *x = managedArray<float>(rows * width), *y = managedArray<float>(rows * width);
    float* gamma = managedArray<float>(width);
    Moments* saved = managedArray<Moments>(rows);
    for (int i = 0; i < rows * width; i++) x[i] = gamma[i % width] = rand() / float(RAND_MAX);

    ops::layerNorm<<<rows, 256>>>(x, gamma, NULL, y, saved, width);
    gpuCheck(cudaDeviceSynchronize());
    saved->print();
}
