// Gravity between all pairs. A body's w is its mass.
#include <cuda_runtime.h>
#include <math.h>
#include "common/timer.cuh"
#include "common/vec3.cuh"

__constant__ float softening2;

__device__ float3 pull(float4 self, float4 other) {
    float3 r = xyz(other) - xyz(self);
    float inverse = rsqrtf(dot(r, r) + softening2);
    return r * (other.w * inverse * inverse * inverse);
}

__global__ void advance(const float4* __restrict__ positions, float4* __restrict__ next, float4* velocities, int n,
                        float dt) {
    extern __shared__ float4 cached[];
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    const float4 none = make_float4(0.f, 0.f, 0.f, 0.f);
    const float4 self = i < n ? positions[i] : none;

    float3 a = {0.f, 0.f, 0.f};
    for (int start = 0; start < n; start += blockDim.x) {
        cached[threadIdx.x] = start + threadIdx.x < n ? positions[start + threadIdx.x] : none;
        __syncthreads();
#pragma unroll 4
        for (int j = 0; j < blockDim.x; j++) a += pull(self, cached[j]);
        __syncthreads();
    }
    if (i >= n) return;

    float3 v = xyz(velocities[i]), p = xyz(self);
    v += a * dt;
    p += v * dt;
    velocities[i] = make_float4(v.x, v.y, v.z, 0.f);
    next[i] = make_float4(p.x, p.y, p.z, self.w);
}

class Simulation {
  public:
    explicit Simulation(int n) : n(n), velocities(managedArray<float4>(n)) {
        for (float4*& p : positions) p = managedArray<float4>(n);
        for (int i = 0; i < n; i++) {
            positions[0][i] = make_float4(cosf(i), sinf(i), 0.001f * i, 1.f / n);
            velocities[i] = float4{};
        }
    }
    virtual ~Simulation() { cudaFree(velocities); }

    void step(float dt) {
        advance<<<divUp(n, threads), threads, threads * sizeof(float4)>>>(positions[now], positions[1 - now],
                                                                          velocities, n, dt);
        now = 1 - now;
    }

    static int threads;

  private:
    int n, now = 0;
    float4 *positions[2], *velocities;
};

int Simulation::threads = 128;

int main() {
    const float eps2 = 0.01f;
    gpuCheck(cudaMemcpyToSymbol(softening2, &eps2, sizeof(float)));
    Simulation simulation(10000);
    GpuTimer timer;
    timer.start();
    for (int i = 0; i < 10; i++) simulation.step(0.01f);
    printf("%.2f ms a step\n", timer.stop() / 10);
}
