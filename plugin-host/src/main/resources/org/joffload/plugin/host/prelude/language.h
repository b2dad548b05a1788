// CUDA's keywords.
#pragma once

#define __CUDACC__ 1
#define __CUDA_ARCH__ 750
#define __JOFFLOAD_HOST__ 1

// These survive preprocessing, so that the kernels and variables can be found. Lowering replaces them.
#define __global__ __global__
#define __device__ __device__
#define __constant__ __constant__
#define __shared__ __shared__
#define __launch_bounds__ __launch_bounds__

#define __host__
#define __forceinline__
#define __noinline__
#define __grid_constant__
#define __maxnreg__(...)
#define __align__(bytes) __attribute__((aligned(bytes)))

#define JOFFLOAD_INLINE static inline __attribute__((always_inline))

typedef unsigned int uint;
typedef unsigned short ushort;
typedef unsigned long ulong;
