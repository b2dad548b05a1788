// Kernels beside declarations that name the types of host libraries.
#include <geometry/mesh.hpp>
#include <torch/extension.h>

#include <fstream>

template <class T>
struct Bytes {
    static constexpr int value = sizeof(T);
};
template <>
struct Bytes<c10::Float8_e5m2> {
    static constexpr int value = -1;
};
template <>
struct Bytes<__nv_fp8_e4m3> {
    static constexpr int value = -1;
};
template <>
struct Bytes<Quaternion> {
    static constexpr int value = -1;
};
__device__ int rank(const geometry::Mesh& mesh) { return mesh.rank; }
__device__ int rank(int) { return 1; }
struct Job {
    at::Tensor tensor;
    std::ofstream log;
    Database* database;
    int last;
};

__global__ void besideUnknownTypes(int* out) {
    out[0] = Bytes<short>::value + rank(0);
    out[1] = sizeof(Job);
}
__global__ void withUnknownType(int* out) { out[0] = rank(geometry::Mesh()); }
