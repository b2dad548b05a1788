// Adds a residual and normalises by the root mean square. Storage is bfloat16, and sums are float.
#include <cuda_bf16.h>
#include "common/check.h"

typedef __nv_bfloat16 floatX;

__global__ void add_residual(__nv_bfloat162* x, const __nv_bfloat162* residual, int pairs) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < pairs) x[i] = __hadd2(x[i], residual[i]);
}

template <typename scalar_t>
__global__ void rms_norm(scalar_t* out, const scalar_t* x, const scalar_t* weight, int width, float eps) {
    __shared__ float total;
    x += blockIdx.x * width;
    out += blockIdx.x * width;
    if (threadIdx.x == 0) total = 0.0f;
    __syncthreads();

    float squares = 0.0f;
    for (int i = threadIdx.x; i < width; i += blockDim.x) squares += (float)x[i] * (float)x[i];
    atomicAdd(&total, squares);
    __syncthreads();

    const float scale = rsqrtf(total / width + eps);
    for (int i = threadIdx.x; i < width; i += blockDim.x)
        out[i] = static_cast<scalar_t>((float)x[i] * scale) * weight[i];
}

int main() {
    const int rows = 16, width = 1024, n = rows * width;
    floatX *x = managedArray<floatX>(n), *out = managedArray<floatX>(n), *weight = managedArray<floatX>(n);
    for (int i = 0; i < n; i++) x[i] = weight[i] = __float2bfloat16(rand() / (float)RAND_MAX);

    add_residual<<<divUp(n / 2, 256), 256>>>((__nv_bfloat162*)x, (__nv_bfloat162*)weight, n / 2);
    rms_norm<<<rows, 128>>>(out, x, weight, width, 1e-6f);
    gpuCheck(cudaDeviceSynchronize());
    printf("%f\n", __bfloat162float(out[0]));
}
