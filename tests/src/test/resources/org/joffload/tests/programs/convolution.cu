// Filters a grey picture, repeating the pixels of its border.
#include "cuda_runtime.h"
#include "device_launch_parameters.h"

#include <cstdint>
#include <cstdio>
#include <cstring>

namespace imaging {

constexpr int kRadius = 2;
constexpr int kWidth = 2 * kRadius + 1;

__constant__ float mask[kWidth][kWidth];
__constant__ float bias = 0.0f;

namespace {

template <class T>
__device__ T clamp(T value, T low, T high) {
    return max(low, min(value, high));
}

}  // namespace

__global__ void convolve(const uint8_t* src, float* dst, int width, int height, size_t pitch) {
    const int x = blockDim.x * blockIdx.x + threadIdx.x;
    const int y = blockDim.y * blockIdx.y + threadIdx.y;
    if (x >= width || y >= height) return;

    auto pixel = [&](int dx, int dy) {
        const uint8_t* row = src + clamp(y + dy, 0, height - 1) * pitch;
        return static_cast<float>(row[clamp(x + dx, 0, width - 1)]);
    };
    float sum = bias;
    for (int j = 0; j < kWidth; ++j)
        for (int i = 0; i < kWidth; ++i) sum = fmaf(mask[j][i], pixel(i - kRadius, j - kRadius), sum);
    dst[y * width + x] = sum;
}

cudaError_t useBoxFilter() {
    float box[kWidth * kWidth];
    for (float& weight : box) weight = 1.0f / (kWidth * kWidth);
    return cudaMemcpyToSymbol(mask, box, sizeof(box));
}

}  // namespace imaging

static const char* const kUsage = R"(usage: convolution
  Runs __global__ void convolve<<<grid, block>>>(...) { on a "flat" picture
)";

int main(int argc, char** argv) {
    if (argc > 1 && std::strcmp(argv[1], "--help") == 0) return std::puts(kUsage) < 0;
    const int width = 1'000, height = 700;
    uint8_t* src = nullptr;
    float* dst = nullptr;
    size_t pitch;

    cudaError_t status = imaging::useBoxFilter();
    if (status != cudaSuccess) goto done;
    status = cudaMallocPitch(&src, &pitch, width, height);
    if (status != cudaSuccess) goto done;
    cudaMemset2D(src, pitch, 'x', width, height);
    cudaMalloc(&dst, width * height * sizeof(float));
    imaging::convolve<<<dim3(width / 16 + 1, height / 16 + 1), dim3(16, 16)>>>(src, dst, width, height, pitch);
    status = cudaDeviceSynchronize();

done:
    std::puts(cudaGetErrorString(status));
    cudaFree(src);
    cudaFree(dst);
    return status != cudaSuccess;
}
