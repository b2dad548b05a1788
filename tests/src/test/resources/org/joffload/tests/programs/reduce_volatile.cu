// A sum as it was written before shuffles: the last warp runs in step, on volatile shared memory, with no barrier.
#include <stdio.h>
#include <cuda.h>

#define N 1000000
#define BLOCKS 64

__device__ void finishWarp(volatile int* s, unsigned int tid) {
    s[tid] += s[tid + 32];
    s[tid] += s[tid + 16];
    s[tid] += s[tid + 8];
    s[tid] += s[tid + 4];
    s[tid] += s[tid + 2];
    s[tid] += s[tid + 1];
}

template <unsigned int THREADS>
__global__ void sumUnrolled(int* g_in, int* g_out, unsigned int n) {
    __shared__ int s[THREADS];
    unsigned int tid = threadIdx.x;
    int mine = 0;
    for (unsigned int i = blockIdx.x * THREADS + tid; i < n; i += THREADS * gridDim.x) mine += g_in[i];
    s[tid] = mine;
    __syncthreads();

    if (THREADS >= 256) {
        if (tid < 128) s[tid] += s[tid + 128];
        __syncthreads();
    }
    if (THREADS >= 128) {
        if (tid < 64) s[tid] += s[tid + 64];
        __syncthreads();
    }
    if (tid < 32) finishWarp(s, tid);
    if (tid == 0) g_out[blockIdx.x] = s[0];
}

// The other common spelling, with the last warp in the kernel itself.
__global__ void sumInline(int* g_in, int* g_out, unsigned int n) {
    extern __shared__ int sdata[];
    unsigned int tid = threadIdx.x, i = blockIdx.x * blockDim.x + tid;
    sdata[tid] = i < n ? g_in[i] : 0;
    __syncthreads();

    for (unsigned int s = blockDim.x / 2; s > 32; s >>= 1) {
        if (tid < s) sdata[tid] += sdata[tid + s];
        __syncthreads();
    }
    if (tid < 32) {
        volatile int* v = sdata;
        v[tid] = v[tid] + v[tid + 32];
        v[tid] = v[tid] + v[tid + 16];
        v[tid] = v[tid] + v[tid + 8];
        v[tid] = v[tid] + v[tid + 4];
        v[tid] = v[tid] + v[tid + 2];
        v[tid] = v[tid] + v[tid + 1];
    }
    if (tid == 0) g_out[blockIdx.x] = sdata[0];
}

int h_in[N];

int main() {
    int *d_in, *d_partial, *d_sum, sum = 0;
    for (int i = 0; i < N; i++) h_in[i] = i & 3;
    cudaMalloc((void**)&d_in, sizeof(h_in));
    cudaMalloc((void**)&d_partial, BLOCKS * sizeof(int));
    cudaMalloc((void**)&d_sum, sizeof(int));
    cudaMemcpy(d_in, h_in, sizeof(h_in), cudaMemcpyHostToDevice);

    sumUnrolled<256><<<BLOCKS, 256>>>(d_in, d_partial, N);
    sumInline<<<1, BLOCKS, BLOCKS * sizeof(int)>>>(d_partial, d_sum, BLOCKS);
    cudaMemcpy(&sum, d_sum, sizeof(int), cudaMemcpyDeviceToHost);
    printf("sum = %d\n", sum);
    return 0;
}
