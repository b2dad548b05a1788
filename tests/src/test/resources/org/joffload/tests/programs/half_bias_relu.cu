// y = max(0, a x + bias) in half precision, two elements at a time, and a dot product that adds up in float.
#include <cuda_fp16.h>
#include "common/check.h"

__global__ void scaleBiasRelu(int n, float a, const half* x, const half* bias, half* y) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n / 2) {
        const half2 v = __hfma2(__float2half2_rn(a), reinterpret_cast<const half2*>(x)[i], ((const half2*)bias)[i]);
        reinterpret_cast<half2*>(y)[i] = __hmax2(v, __float2half2_rn(0.f));
    } else if (i == n / 2 && n % 2) {
        const half v = __hfma(__float2half(a), x[n - 1], bias[n - 1]);
        y[n - 1] = v > half(0.f) ? v : half(0.f);
    }
}

__global__ void dotPairs(int pairs, const __half2* a, const __half2* b, float* result) {
    float sum = 0.f;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < pairs; i += gridDim.x * blockDim.x) {
        float2 u = __half22float2(a[i]);
        sum += u.x * __low2float(b[i]) + u.y * __half2float(b[i].y);
    }
    for (int d = 16; d; d >>= 1) sum += __shfl_down_sync(0xffffffff, sum, d);
    if ((threadIdx.x & 31) == 0) atomicAdd(result, sum);
}

int main() {
    const int n = 4097;
    half *x = managedArray<half>(n), *y = managedArray<half>(n);
    float* result = managedArray<float>(1);
    for (int i = 0; i < n; i++) x[i] = __float2half(i % 9 - 4.f);
    *result = 0;

    scaleBiasRelu<<<divUp(n / 2 + 1, 256), 256>>>(n, 0.5f, x, x, y);
    dotPairs<<<4, 256>>>(n / 2, (half2*)x, (half2*)y, result);
    gpuCheck(cudaDeviceSynchronize());
    printf("%f\n", *result);
}
