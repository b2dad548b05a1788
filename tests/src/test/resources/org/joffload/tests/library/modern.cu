// What today's files use, with none of their libraries' headers at hand.
#include <ATen/AccumulateType.h>
#include <ATen/cuda/Atomic.cuh>
#include <c10/util/complex.h>
#include <cuda_fp8.h>
#include <thrust/complex.h>
#include <thrust/pair.h>
#include <torch/extension.h>

#include <cinttypes>
#include <cstdint>
#include <limits>
#include <type_traits>

static_assert(std::is_same_v<int64_t, long> && std::is_same_v<std::uint64_t, unsigned long>);
static_assert(std::is_same_v<intptr_t, long> && std::is_same_v<std::uint_fast32_t, unsigned long>);
static_assert(std::is_same_v<decltype(INT64_C(1)), long> && std::is_same_v<decltype(UINT64_MAX), unsigned long>);
static_assert(sizeof PRId64 == sizeof "ld" && sizeof PRIxPTR == sizeof "lx");
static_assert(sizeof(std::aligned_storage_t<12, 8>) == 16 && alignof(std::aligned_storage<1, 32>::type) == 32);
static_assert(std::is_same_v<at::acc_type<at::Half, true>, float> && std::is_same_v<at::acc_type<int, true>, long>);
static_assert(std::is_same_v<decltype(at::Half() + 1), c10::Half> && std::is_same_v<decltype(1.f * at::Half()), float>);
static_assert(std::conjunction_v<std::is_convertible<int, float>, std::negation<std::is_convertible<int*, float>>>);
static_assert(std::is_same_v<std::make_index_sequence<3>, std::index_sequence<0, 1, 2>>);

#if !__has_builtin(__builtin_expect) || __has_builtin(__builtin_nothing) || !__has_cpp_attribute(nodiscard)
#error "the compiler was not asked what it has"
#endif

__device__ int width(long) { return 1; }
__device__ int width(long long) { return 2; }

__global__ void longs(std::int64_t* out) {
    out[0] = width(out[0]);
    atomicAdd(reinterpret_cast<uint64_t*>(out + 1), uint64_t(1) << 40);
    atomicMin(out + 2, int64_t(-5));
    out[3] = std::max(out[3], INT64_MAX);
}

struct Counted {
    int copies = 0;
    Counted() = default;
    __device__ Counted(const Counted& from) : copies(from.copies + 1) {}
    Counted(Counted&& from) noexcept = default;
    __device__ Counted& operator=(const Counted& from);
    __device__ ~Counted();
};
Counted& Counted::operator=(const Counted& from) = default;
Counted::~Counted() = default;

__global__ void defaulted(int* out) {
    Counted first, copy = first, moved = std::move(copy), assigned;
    assigned = moved;
    out[0] = moved.copies;
    out[1] = assigned.copies;
}

#define LARGER(a, b)           \
    __extension__({            \
        __typeof__(a) x = (a); \
        typeof(b) y = (b);     \
        x > y ? x : y;         \
    })
__extension__ typedef struct {
    int low, high;
} Span;

__global__ void gnu(int* out) {
    int calls = 0;
    out[0] = LARGER(LARGER(++calls, 0), -1);
    out[0] += 10 * calls;
    out[1] = ({
        int sum = 0;
        for (int i = 0;; i++) {
            if (i == 4) break;
            sum += i;
        }
        sum*({ 2; });
    });
    out[2] = ((Span){3, 8}).high;
    for (int i = 0; i < 9; i++)
        ({
            if (i == 5) break;
            out[3]++;
        });
    cudaGridDependencySynchronize();
    cudaTriggerProgrammaticLaunchCompletion();
}

struct Rocket {
    float thrust, wmma, curand_seed;
    __device__ float tex2D() const { return thrust + wmma + curand_seed; }
};
__device__ float cub(float x) { return x * x * x; }
__device__ int cufftComplex = 7;
namespace engine {
namespace cuda {
__device__ float twice(float x) { return 2 * x; }
}  // namespace cuda
}  // namespace engine

__global__ void ownNames(const Rocket* rocket, float* out) {
    out[0] = rocket->thrust + rocket->tex2D() + engine::cuda::twice(cub(2)) + cufftComplex;
}

__global__ void complexFunctions(const thrust::complex<double>* in, thrust::complex<double>* out) {
    const thrust::complex<double> z = in[0], w = in[1];
    const thrust::complex<double> all[] = {z * w,
                                           z / w,
                                           2 - z,
                                           thrust::conj(z),
                                           exp(log(z)),
                                           sqrt(z * z),
                                           pow(z, 2),
                                           sin(asin(z)),
                                           cos(acos(z)),
                                           tan(atan(z)),
                                           sinh(asinh(z)),
                                           cosh(acosh(z)),
                                           tanh(atanh(z)),
                                           thrust::polar(abs(z), arg(z)),
                                           std::sqrt(c10::complex<double>(-4, 0))};
    for (size_t i = 0; i < std::size(all); i++) out[i] = all[i];
}

__global__ void pairs(int* out) {
    thrust::pair<int, float> low = thrust::make_pair(1, 2.f), high(1, 3.f);
    thrust::swap(low, high);
    out[0] = (high < low) + 10 * int(low.second) + 100 * thrust::maximum<int>()(4, thrust::min(5, 6));
}

template <class T>
__global__ void C10_LAUNCH_BOUNDS_1(64) scale(T* data, T factor, T* sum, int count) {
    CUDA_KERNEL_LOOP(i, count) {
        const at::opmath_type<T> wide = __ldg(data + i);
        data[i] = data[i] > 0 ? T(wide * factor + 1) : -std::numeric_limits<T>::epsilon();
        gpuAtomicAdd(sum + 1, data[i] > 0 ? 1 : 0);
        atomicAdd(sum, factor);
    }
}
template __global__ void scale<at::Half>(at::Half*, at::Half, at::Half*, int);
template __global__ void scale<c10::BFloat16>(c10::BFloat16*, c10::BFloat16, c10::BFloat16*, int);

__global__ void transposed(float* data) {
    const torch::PackedTensorAccessor32<float, 2, torch::RestrictPtrTraits> view = {data, {2, 3}, {1, 2}};
    view[1][2] = view.size(1) + view[0][1];
}

__global__ void halfRelations(int* out) {
    const __half nan = __ushort_as_half(0x7E00), one = 1.0f;
    out[0] = (nan <= one) + 2 * (nan >= one) + 4 * (one <= one);
}

__global__ void eightBits(const float* in, unsigned char* bits, float* back) {
    const __nv_fp8_e4m3 precise(in[threadIdx.x]);
    const __nv_fp8_e5m2 wide(in[threadIdx.x]);
    bits[2 * threadIdx.x] = precise.__x;
    bits[2 * threadIdx.x + 1] = wide.__x;
    back[2 * threadIdx.x] = float(precise);
    back[2 * threadIdx.x + 1] = float(wide);
}
