/*
 * Heat on a plate, by explicit time steps. The edge keeps its temperature.
 */
#include <stdio.h>
#include <stdlib.h>

#define BX 16
#define BY 8
#define AT(x, y) ((y) * nx + (x))

#define CUDA_CHECK(call)                                                             \
    do {                                                                             \
        cudaError_t err = call;                                                      \
        if (err != cudaSuccess) {                                                    \
            printf("CUDA error %s at line %d\n", cudaGetErrorString(err), __LINE__); \
            exit(1);                                                                 \
        }                                                                            \
    } while (0)

extern "C" __global__ void heat_step(const float* in, float* out, int nx, int ny, float alpha) {
    __shared__ float tile[BY + 2][BX + 2];
    int x = blockIdx.x * BX + threadIdx.x, y = blockIdx.y * BY + threadIdx.y;
    int tx = threadIdx.x + 1, ty = threadIdx.y + 1;
    bool inside = x < nx && y < ny;

    if (inside) {
        tile[ty][tx] = in[AT(x, y)];
        if (tx == 1 && x > 0) tile[ty][0] = in[AT(x - 1, y)];
        if (tx == BX && x < nx - 1) tile[ty][BX + 1] = in[AT(x + 1, y)];
        if (ty == 1 && y > 0) tile[0][tx] = in[AT(x, y - 1)];
        if (ty == BY && y < ny - 1) tile[BY + 1][tx] = in[AT(x, y + 1)];
    }
    __syncthreads();
    if (!inside) return;

    float t = tile[ty][tx];
    if (x > 0 && y > 0 && x < nx - 1 && y < ny - 1)
        t += alpha * (tile[ty][tx - 1] + tile[ty][tx + 1] + tile[ty - 1][tx] + tile[ty + 1][tx] - 4 * t);
    out[AT(x, y)] = t;
}

int main(int argc, char** argv) {
    int nx = argc > 1 ? atoi(argv[1]) : 500, ny = nx;
    size_t bytes = sizeof(float) * nx * ny;
    float *plate = (float*)calloc(1, bytes), *d[2];
    for (int x = 0; x < nx; x++) plate[AT(x, 0)] = 100.f;

    CUDA_CHECK(cudaMalloc((void**)&d[0], bytes));
    CUDA_CHECK(cudaMalloc((void**)&d[1], bytes));
    CUDA_CHECK(cudaMemcpy(d[0], plate, bytes, cudaMemcpyHostToDevice));
    dim3 block(BX, BY), grid((nx + BX - 1) / BX, (ny + BY - 1) / BY);
    for (int step = 0; step < 1000; step++) heat_step<<<grid, block>>>(d[step & 1], d[~step & 1], nx, ny, 0.2f);
    CUDA_CHECK(cudaMemcpy(plate, d[0], bytes, cudaMemcpyDeviceToHost));

    printf("near the hot edge: %f\n", plate[AT(nx / 2, 5)]);
    free(plate);
    return 0;
}
