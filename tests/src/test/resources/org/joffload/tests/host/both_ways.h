// With AS_WRITTEN defined, a goto keeps each kernel from being rewritten.
#ifdef AS_WRITTEN
#define BEGIN  \
    goto body; \
    body:;
#else
#define BEGIN
#endif
#define KERNEL(name) __global__ void name(int n, int zero, const int* in, int* out)
#define FLAT ((threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x)
#define THREADS (blockDim.x * blockDim.y * blockDim.z)
