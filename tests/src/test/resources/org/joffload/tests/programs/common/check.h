#ifndef COMMON_CHECK_H
#define COMMON_CHECK_H

#include <stdio.h>
#include <stdlib.h>
#include <cuda_runtime.h>

#define gpuCheck(call) gpuAssert((call), #call, __FILE__, __LINE__)

static inline void gpuAssert(cudaError_t code, const char* what, const char* file, int line) {
    if (code != cudaSuccess) {
        fprintf(stderr, "%s:%d: %s: %s\n", file, line, what, cudaGetErrorString(code));
        exit(EXIT_FAILURE);
    }
}

__host__ __device__ inline int divUp(int a, int b) { return (a + b - 1) / b; }

template <typename T>
T* managedArray(size_t count) {
    T* p = nullptr;
    gpuCheck(cudaMallocManaged(&p, count * sizeof(T)));
    return p;
}

#endif  // COMMON_CHECK_H
