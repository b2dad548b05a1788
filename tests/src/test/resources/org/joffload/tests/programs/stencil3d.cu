// A star-shaped stencil. Each thread walks up a column and keeps its neighbours in z in registers.
#include <getopt.h>
#include <sys/time.h>
#include <unistd.h>
#include <cuda.h>
#include "common/check.h"

#ifdef USE_DOUBLE
typedef double real;
#else
typedef float real;
#endif

const int RADIUS = 2;
enum { TILE_X = 8, TILE_Y = 8 };

__constant__ real c_coeff[RADIUS + 1];

static struct timeval started;

double seconds() {
    struct timeval now;
    gettimeofday(&now, NULL);
    return now.tv_sec - started.tv_sec + 1e-6 * (now.tv_usec - started.tv_usec);
}

// Everything outside the volume is zero.
__device__ __forceinline__ real fetch(const real* __restrict__ u, int x, int y, int z, int3 n) {
    if (x < 0 || y < 0 || z < 0 || x >= n.x || y >= n.y || z >= n.z) return 0;
    return u[((size_t)z * n.y + y) * n.x + x];
}

__global__ void __launch_bounds__(TILE_X* TILE_Y) star(const real* __restrict__ u, real* __restrict__ v, const int3 n) {
    __shared__ real plane[TILE_Y + 2 * RADIUS][TILE_X + 2 * RADIUS];
    const int x0 = blockIdx.x * TILE_X, y0 = blockIdx.y * TILE_Y;
    const int x = x0 + threadIdx.x, y = y0 + threadIdx.y;
    const int sx = threadIdx.x + RADIUS, sy = threadIdx.y + RADIUS;

    real column[2 * RADIUS + 1];
#pragma unroll
    for (int k = 1; k <= 2 * RADIUS; k++) column[k] = fetch(u, x, y, k - RADIUS - 1, n);

    for (int z = 0; z < n.z; z++) {
#pragma unroll
        for (int k = 0; k < 2 * RADIUS; k++) column[k] = column[k + 1];
        column[2 * RADIUS] = fetch(u, x, y, z + RADIUS, n);

        for (int j = threadIdx.y; j < TILE_Y + 2 * RADIUS; j += TILE_Y)
            for (int i = threadIdx.x; i < TILE_X + 2 * RADIUS; i += TILE_X)
                plane[j][i] = fetch(u, x0 + i - RADIUS, y0 + j - RADIUS, z, n);
        __syncthreads();

        real sum = c_coeff[0] * column[RADIUS];
#pragma unroll RADIUS
        for (int r = 1; r <= RADIUS; r++)
            sum += c_coeff[r] * (column[RADIUS - r] + column[RADIUS + r] + plane[sy][sx - r] + plane[sy][sx + r] +
                                 plane[sy - r][sx] + plane[sy + r][sx]);
        if (x < n.x && y < n.y) v[((size_t)z * n.y + y) * n.x + x] = sum;
        __syncthreads();
    }
}

int main(int argc, char* argv[]) {
    int side = 100, opt;
    while ((opt = getopt(argc, argv, "n:")) != -1)
        if (opt == 'n') side = atoi(optarg);

    const real laplace[] = {-7.5, 4.0 / 3, -1.0 / 12};
    gpuCheck(cudaMemcpyToSymbol(c_coeff, laplace, sizeof laplace));
    size_t cells = (size_t)side * side * side;
    real *u = managedArray<real>(cells), *v = managedArray<real>(cells);
    for (size_t i = 0; i < cells; i++) u[i] = drand48();

    gettimeofday(&started, NULL);
    star<<<dim3(divUp(side, TILE_X), divUp(side, TILE_Y)), dim3(TILE_X, TILE_Y)>>>(u, v, make_int3(side, side, side));
    gpuCheck(cudaDeviceSynchronize());
    printf("%.3f s\n", seconds());
}
