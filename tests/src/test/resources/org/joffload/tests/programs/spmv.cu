// y = A x for a matrix in compressed rows, with a warp for each row.
#include <math.h>
#ifdef _OPENMP
#include <omp.h>
#endif
#include "common/timer.cuh"

#define FULL_MASK 0xffffffff

using index_t = int;

template <typename T>
struct CsrMatrix {
    index_t rows;
    index_t *offsets, *columns;
    T* values;

    static CsrMatrix identity(index_t n) {
        CsrMatrix m{n, managedArray<index_t>(n + 1), managedArray<index_t>(n), managedArray<T>(n)};
#pragma omp parallel for
        for (index_t i = 0; i < n; i++) {
            m.offsets[i] = m.columns[i] = i;
            m.values[i] = 1;
        }
        m.offsets[n] = n;
        return m;
    }
};

static __global__ void spmv_vector(index_t rows, const index_t* __restrict__ offsets,
                                   const index_t* __restrict__ columns, const double* __restrict__ values,
                                   const double* __restrict__ x, double* __restrict__ y) {
    const index_t row = (blockIdx.x * blockDim.x + threadIdx.x) / warpSize;
    const int lane = threadIdx.x % warpSize;

    if (row < rows) {
        double sum = 0;
        for (index_t k = offsets[row] + lane; k < offsets[row + 1]; k += warpSize)
            sum += values[k] * __ldg(x + columns[k]);
        for (int delta = warpSize / 2; delta > 0; delta /= 2) sum += __shfl_down_sync(FULL_MASK, sum, delta);
        if (lane == 0) y[row] = sum;
    }
}

int main() {
    auto a = CsrMatrix<double>::identity(100000);
    double *x = managedArray<double>(a.rows), *y = managedArray<double>(a.rows);
    for (index_t i = 0; i < a.rows; i++) x[i] = sin(i);

    GpuTimer timer;
    timer.start();
    spmv_vector<<<divUp(a.rows, 4), 128>>>(a.rows, a.offsets, a.columns, a.values, x, y);
    printf("%.3f ms\n", timer.stop());
    return fabs(y[7] - x[7]) > 1e-12;
}
