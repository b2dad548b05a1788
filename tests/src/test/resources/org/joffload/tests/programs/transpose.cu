// Transposes through a padded tile, so that both reads and writes are coalesced.
#include "common/timer.cuh"

static const int TILE_DIM = 32;
static const int ROWS_PER_PASS = 4;

#define GRID_STRIDE_LOOP(i, n) for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < (n); i += blockDim.x * gridDim.x)

__global__ void fill(int* data, int n) {
    GRID_STRIDE_LOOP(i, n) { data[i] = i; }
}

__global__ void fill(float* data, int n) {
    GRID_STRIDE_LOOP(i, n) { data[i] = 0.5f * i; }
}

template <class T>
__device__ void transposeTile(T* out, const T* in, int width, int height) {
    __shared__ T tile[TILE_DIM][TILE_DIM + 1];
    int left = blockIdx.x * TILE_DIM, top = blockIdx.y * TILE_DIM;

    for (int r = threadIdx.y; r < TILE_DIM; r += ROWS_PER_PASS)
        if (left + threadIdx.x < width && top + r < height)
            tile[r][threadIdx.x] = in[(top + r) * width + left + threadIdx.x];
    __syncthreads();
    for (int r = threadIdx.y; r < TILE_DIM; r += ROWS_PER_PASS)
        if (top + threadIdx.x < height && left + r < width)
            out[(left + r) * height + top + threadIdx.x] = tile[threadIdx.x][r];
}

#define DEFINE_TRANSPOSE(type)                                                                      \
    extern "C" __global__ void transpose_##type(type* out, const type* in, int width, int height) { \
        transposeTile(out, in, width, height);                                                      \
    }

DEFINE_TRANSPOSE(int)
DEFINE_TRANSPOSE(float)

template <class T>
void measure(const char* name, void (*kernel)(T*, const T*, int, int)) {
    const int width = 2000, height = 1500;
    T *in = managedArray<T>(width * height), *out = managedArray<T>(width * height);
    fill<<<64, 256>>>(in, width * height);

    GpuTimer timer;
    timer.start();
    kernel<<<dim3(divUp(width, TILE_DIM), divUp(height, TILE_DIM)), dim3(TILE_DIM, ROWS_PER_PASS)>>>(out, in, width,
                                                                                                     height);
    printf("%-6s %.1f GB/s\n", name, 2e-6 * sizeof(T) * width * height / timer.stop());
}

int main() {
    measure("int", transpose_int);
    measure("float", transpose_float);
}
