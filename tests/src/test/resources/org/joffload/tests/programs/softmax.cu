// Softmax over each row, with a warp for a row.
#include <cmath>
#include "common/check.h"

constexpr int WARP_SIZE = 32;

template <typename Op>
__device__ __forceinline__ float warp_all_reduce(float v, Op op) {
#pragma unroll
    for (int mask = WARP_SIZE / 2; mask > 0; mask >>= 1) v = op(v, __shfl_xor_sync(0xffffffff, v, mask, WARP_SIZE));
    return v;
}

template <bool kLog>
__global__ void softmax_kernel(float* __restrict__ out, const float* __restrict__ logits, int64_t rows, int cols) {
    const int64_t row = static_cast<int64_t>(blockIdx.x) * blockDim.y + threadIdx.y;
    if (row >= rows) return;
    logits += row * cols;
    out += row * cols;

    float top = -INFINITY;
    for (int c = threadIdx.x; c < cols; c += WARP_SIZE) top = fmaxf(top, logits[c]);
    top = warp_all_reduce(top, [](float a, float b) { return fmaxf(a, b); });

    float sum = 0.f;
    for (int c = threadIdx.x; c < cols; c += WARP_SIZE) sum += __expf(logits[c] - top);
    sum = warp_all_reduce(sum, [](float a, float b) { return a + b; });

    for (int c = threadIdx.x; c < cols; c += WARP_SIZE) {
        if constexpr (kLog) {
            out[c] = logits[c] - top - std::log(sum);
        } else {
            out[c] = __fdividef(__expf(logits[c] - top), sum);
        }
    }
}

template __global__ void softmax_kernel<false>(float*, const float*, int64_t, int);

void softmax(float* out, const float* logits, int rows, int cols, bool log, cudaStream_t stream = nullptr) {
    auto kernel = log ? softmax_kernel<true> : softmax_kernel<false>;
    kernel<<<divUp(rows, 4), dim3(WARP_SIZE, 4), 0, stream>>>(out, logits, rows, cols);
    gpuCheck(cudaGetLastError());
}

int main() {
    const int rows = 512, cols = 1000;
    float *logits = managedArray<float>(rows * cols), *out = managedArray<float>(rows * cols);
    for (int i = 0; i < rows * cols; i++) logits[i] = std::sin(i) * 10;
    softmax(out, logits, rows, cols, false);
    gpuCheck(cudaDeviceSynchronize());
    printf("%g\n", out[0]);
}
