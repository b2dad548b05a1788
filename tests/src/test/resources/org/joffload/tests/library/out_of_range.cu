// Each line that starts with a name in capitals gives a column of results; OutOfRangeTest knows what that name means.
#include <cuda_fp16.h>
#include <stdint.h>

#include <cmath>

#define GIVE(...) out[__LINE__ * rows + row] = __VA_ARGS__;
#define S8 GIVE
#define U8 GIVE
#define S16 GIVE
#define U16 GIVE
#define S32 GIVE
#define U32 GIVE
#define S64 GIVE
#define U64 GIVE
#define U5 GIVE
#define DOUBLE_S32 GIVE
#define DOUBLE_U32 GIVE
#define DOUBLE_U8 GIVE
#define DOUBLE_S64 GIVE
#define DOUBLE_U64 GIVE
#define HALF_S32 GIVE
#define ROUNDED_S64 GIVE
#define NEAREST_S64 GIVE
#define LEFT_32 GIVE
#define LEFT_64 GIVE
#define RIGHT_S32 GIVE
#define RIGHT_U32 GIVE
#define RIGHT_S64 GIVE
#define RIGHT_U64 GIVE
#define HOLDS GIVE

typedef unsigned char byte;
using Index = long long;
enum Level : unsigned { kLow, kHigh };

template <class A, class B = int>
struct Box {
    using type = A;
    A value;
};

struct Fields {
    int whole;
    unsigned few : 5;
    unsigned most : 31;
};

struct Members {
    int first;
    unsigned second;
    __device__ Members(float x) : first(x), second{0} { second = x; }
};

struct Wrapped {
    float value;
    __device__ operator float() const { return value; }
};

struct Row {
    float value;
    __device__ const float& operator[](int) const { return value; }
};

struct Marked {
    __device__ operator float() const { return 1e20f; }
    __device__ explicit operator int() const { return 7; }
};

struct Pinned {
    int value;
    __device__ Pinned(int value) : value(value) {}
    Pinned(const Pinned&) = delete;
};

__device__ int takes(int value) { return value; }
__device__ unsigned returns(float x) { return x; }
__device__ float withDefault(int unused = 3e9f) { return 0.5f; }
__device__ float operator*(Box<int>, unsigned factor) { return factor == 0; }

template <class T>
__device__ T casts(float x) {
    return T(x);
}

template <class T>
__device__ T assigns(float x) {
    T result;
    result = x;
    return result;
}

template <class T>
__device__ T constructs(float x) {
    T result(x);
    return result;
}

template <class T>
__device__ T gives(float x) {
    return x;
}

template <class T>
__device__ T adds(T sum, float x) {
    return sum += x;
}

// g++ does not say where in a template a reference is converted.
template <class T>
__device__ int referred(const T& x, const T* p, int way) {
    int copied = x, indexed = p[0], listed[1] = {}, *last = listed;
    *last++ = x;
    return way == 0 ? copied : way == 1 ? indexed : way == 2 ? listed[0] : takes(x);
}

template <class T, class Count>
__device__ auto shifts(T x, Count count) -> decltype(x << count) {
    return x << count;
}

template <class... Counts>
__device__ int shiftsByAll(int x, Counts... counts) {
    return (x << ... << counts);
}

__device__ int next(int* counter) { return ++*counter; }

__global__ void casting(int rows, const double* values, long long* out) {
    const int row = blockIdx.x * blockDim.x + threadIdx.x;
    const double d = values[row];
    const float x = d;
    const Box<Box<float>> box = {{x}};
    S8((signed char)x)
    U8((byte)x)
    S16(short(x))
    U16(static_cast<uint16_t>(x))
    S32((int)x)
    S32((int)-(-x))
    S32((int)(float)values[row])
    S32((int)casts<float>(x) + 0)
    S32(static_cast<Box<Box<int>, Box<int>>::type::type>(box.value.value))
    S32(Box<int>::type(x))
    S32(decltype(rows)(x))
    S32((int)Wrapped{x})
    U32((unsigned)x)
    U32((Level)x)
    U32(casts<unsigned>(x))
    S64((Index)(x))
    DOUBLE_S64((long long)d)
    U64(size_t(x))
    DOUBLE_U64((unsigned long long)d)
    DOUBLE_S32((int32_t)d)
    DOUBLE_U32(uint32_t(d))
    DOUBLE_U8(uint8_t(d))
    HALF_S32((int)__float2half(x))
    ROUNDED_S64(lroundf(x))
    ROUNDED_S64(std::llround(x))
    NEAREST_S64(llrint(double(x)))
    NEAREST_S64(std::lrint(x))
    NEAREST_S64(llrintf(x))
    ROUNDED_S64(lround(double(x)))
    HOLDS(isnan(__powf(x, 2)) == !(x >= 0))
    HOLDS((__fdividef(1e37f, x * 1e38f) == 0) == (fabsf(x) >= 1))
    HOLDS((int)Marked() == 7)
    HOLDS(casts<Pinned>(2).value == 2)
    HOLDS((int)1.5f == sizeof(char[int(1.5)]))
}

__global__ void converting(int rows, const double* values, long long* out) {
    const int row = blockIdx.x * blockDim.x + threadIdx.x;
    const double d = values[row];
    const float x = d;
    int initialised = x, sum = 0, counter = 0, pair[2] = {};
    byte narrow = d;
    unsigned product = 1;
    const int either = row < 0 ? 1.0f : (x), rounded = row < 0 ? x : 16777217 + counter, scaled = d * (M_PI / M_PI);
    const int wrapped = Wrapped{x};
    const Box<Row> boxes[] = {{{x}}};
    int subscripted = boxes[0].value[0], called = 0, loaded = 0, other = 0;
    Fields fields = {};
    fields.few += x;
    S32(initialised)
    S32(either)
    S32(wrapped)
    S32(sum += x)
    S32(fields.whole = x)
    S32(takes(x))
    S32(Members(x).first)
    S32(assigns<int>(x))
    S32(gives<int>(x))
    S32(constructs<int>(x))
    S32([](auto value) -> int { return value; }(x))
    S32(referred(x, &x, row % 4))
    S32(takes(Row{x}[0]))
    S32(subscripted)
    S32(called += casts<float>(x))
    S32(pair[next(&other) - 1] += x)
    DOUBLE_S32(loaded += values[row])
    U32(Members(x).second)
    U32(returns(x))
    U32(product *= x)
    U32(adds(0u, x))
    U8(gives<byte>(x))
    U64(assigns<unsigned long long>(x))
    S64(x)
    DOUBLE_S64(d)
    U5(fields.few)
    DOUBLE_U8(narrow)
    DOUBLE_S32(scaled)
    HOLDS(rounded == 16777216)
    HOLDS(withDefault() == 0.5f)
    HOLDS(Box<int>() * (row - 900.0f) == 1)
    HOLDS(gives<float>(0.5f) + float(assigns<half>(0.5f)) + float(constructs<half>(0.5f)) + adds(0.25f, 0.25f) == 2)
    HOLDS((pair[next(&counter) - 1] += next(&counter) + 0.5f, pair[1] == 1))
}

__global__ void shifting(int rows, const long long* counts, long long* out) {
    const int row = blockIdx.x * blockDim.x + threadIdx.x;
    const long long wide = counts[row];
    const int n = wide, x = -0x12345679, width = 1 << sizeof(int) << true;
    const long long y = -0x123456789ABCDEF1;
    int left = x, right = x, counter = 0;
    unsigned long long words[2] = {(unsigned long long)y, (unsigned long long)y};
    Fields fields = {0, 1, 1};
    Box<Box<int>> box = {{x}};
    if (row >= 0) fields.most <<= n;
    LEFT_32(x << n)
    LEFT_32(x << wide)
    LEFT_32(int(unsigned(x) << 1 + n - 1u))
    LEFT_32(left <<= n)
    LEFT_32(shifts(x, Level(n)))
    LEFT_64(y << n)
    LEFT_64(words[counter++] <<= wide)
    RIGHT_S32(box.value.value >> n)
    RIGHT_S32(right >>= n)
    RIGHT_S32(row < rows && counter < width ? x >> n : 0)
    RIGHT_U32(unsigned(x) >> n)
    RIGHT_S64(y >> n)
    RIGHT_U64(words[counter] >>= n)
    HOLDS(fields.most == (unsigned(n) < 31 ? 1u << n : 0))
    HOLDS((fields.few << counter) - 3 < 0)
    HOLDS(((row < rows && -1 < 8 >> n) == 1) && sizeof(Box<char[(width >> sizeof(int))]>) == 2)
    HOLDS(shiftsByAll(1, 2, 3) == 32)
    HOLDS((next(&counter) << next(&counter)) == 2 << 3)
}
