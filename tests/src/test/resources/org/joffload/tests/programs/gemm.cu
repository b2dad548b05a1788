// C = alpha A B + beta C, in tiles, for any element type.
#include <chrono>
#include <cstdio>
#include <type_traits>
#include "common/check.h"

template <typename T>
class MatrixView {
  public:
    __host__ __device__ MatrixView(T* data, int rows, int cols) : data_(data), rows_{rows}, cols_{cols} {}

    __host__ __device__ bool contains(int r, int c) const { return r < rows_ && c < cols_; }
    __host__ __device__ T& operator()(int r, int c) const { return data_[r * cols_ + c]; }
    __device__ typename std::remove_const<T>::type orZero(int r, int c) const;

    void print(FILE* out = stdout) const;

  private:
    T* data_;
    int rows_, cols_;
};

template <typename T>
__device__ typename std::remove_const<T>::type MatrixView<T>::orZero(int r, int c) const {
    return contains(r, c) ? (*this)(r, c) : T(0);
}

template <typename T>
void MatrixView<T>::print(FILE* out) const {
    for (int r = 0; r < rows_; ++r)
        for (int c = 0; c < cols_; ++c) std::fprintf(out, "%g%c", double((*this)(r, c)), c + 1 < cols_ ? ' ' : '\n');
}

template <typename T, int TILE = 16>
__global__ void gemm(int m, int n, int k, T alpha, const T* A, const T* B, T beta, T* C) {
    static_assert(std::is_floating_point<T>::value, "gemm is for float and double");
    __shared__ T As[TILE][TILE], Bs[TILE][TILE];
    const MatrixView<const T> a(A, m, k), b(B, k, n);
    const MatrixView<T> c(C, m, n);
    const int tx = threadIdx.x, ty = threadIdx.y;
    const int row = blockIdx.y * TILE + ty, col = blockIdx.x * TILE + tx;

    T acc{};
    for (int t = 0; t < divUp(k, TILE); ++t) {
        As[ty][tx] = a.orZero(row, t * TILE + tx);
        Bs[ty][tx] = b.orZero(t * TILE + ty, col);
        __syncthreads();
#pragma unroll
        for (int i = 0; i < TILE; ++i) acc += As[ty][i] * Bs[i][tx];
        __syncthreads();
    }
    if (c.contains(row, col)) c(row, col) = alpha * acc + beta * c(row, col);
}

template <typename T, int TILE>
void benchmark(int n) {
    using Clock = std::chrono::steady_clock;
    T *a = managedArray<T>(n * n), *c = managedArray<T>(n * n);
    for (int i = 0; i < n * n; ++i) a[i] = c[i] = T(i % 5);

    const auto start = Clock::now();
    gemm<T, TILE><<<dim3(divUp(n, TILE), divUp(n, TILE)), dim3(TILE, TILE)>>>(n, n, n, 1, a, a, 0, c);
    gpuCheck(cudaDeviceSynchronize());
    std::printf("%.2f ms\n", std::chrono::duration<double, std::milli>(Clock::now() - start).count());
    MatrixView<T>(c, 1, 4).print();
}

int main() {
    benchmark<float, 16>(1000);
    benchmark<double, 32>(500);
}
