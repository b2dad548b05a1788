// Jacobi sweeps for -u'' = f on a line, in HIP.
#include <hip/hip_runtime.h>
#include <cstdio>
#include <cstdlib>

#define HIP_CHECK(command)                                           \
    {                                                                \
        hipError_t status = command;                                 \
        if (status != hipSuccess) {                                  \
            std::fprintf(stderr, "%s\n", hipGetErrorString(status)); \
            std::abort();                                            \
        }                                                            \
    }

__global__ void sweep(int n, double h2, const double* f, const double* u, double* next, double* change) {
    HIP_DYNAMIC_SHARED(double, squares)
    int t = hipThreadIdx_x;
    int i = hipBlockIdx_x * hipBlockDim_x + t;

    squares[t] = 0.0;
    if (i < n) {
        double left = i > 0 ? u[i - 1] : 0.0;
        double right = i + 1 < n ? u[i + 1] : 0.0;
        next[i] = 0.5 * (left + right + h2 * f[i]);
        squares[t] = (next[i] - u[i]) * (next[i] - u[i]);
    }
    for (int half = hipBlockDim_x / 2; half > 0; half >>= 1) {
        __syncthreads();
        if (t < half) squares[t] += squares[t + half];
    }
    if (t == 0) atomicAdd(change, squares[0]);
}

static double* zeros(int n) {
    double* p;
    HIP_CHECK(hipMalloc(&p, n * sizeof(double)));
    HIP_CHECK(hipMemset(p, 0, n * sizeof(double)));
    return p;
}

int main() {
    const int n = 1000, threads = 256;
    double *f = zeros(n), *u = zeros(n), *next = zeros(n), *change = zeros(1);
    double value = 1.0;
    HIP_CHECK(hipMemcpy(f + n / 2, &value, sizeof value, hipMemcpyHostToDevice));

    hipLaunchKernelGGL(sweep, dim3((n + threads - 1) / threads), dim3(threads), threads * sizeof(double), 0, n, 1e-2, f,
                       u, next, change);
    HIP_CHECK(hipMemcpy(&value, change, sizeof value, hipMemcpyDeviceToHost));
    std::printf("squared change: %g\n", value);
}
