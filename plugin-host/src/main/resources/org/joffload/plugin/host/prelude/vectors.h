// CUDA's vector types, with CUDA's alignment.
#pragma once

#define JOFFLOAD_VECTORS(name, T)                                                 \
    struct name##1 { T x; };                                                      \
    struct alignas(2 * sizeof(T)) name##2 { T x, y; };                            \
    struct name##3 { T x, y, z; };                                                \
    struct alignas(sizeof(T) < 4 ? 4 * sizeof(T) : 16) name##4 { T x, y, z, w; }; \
    JOFFLOAD_INLINE name##1 make_##name##1(T x) { return {x}; }                   \
    JOFFLOAD_INLINE name##2 make_##name##2(T x, T y) { return {x, y}; }           \
    JOFFLOAD_INLINE name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; }   \
    JOFFLOAD_INLINE name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }

JOFFLOAD_VECTORS(char, signed char)
JOFFLOAD_VECTORS(uchar, unsigned char)
JOFFLOAD_VECTORS(short, short)
JOFFLOAD_VECTORS(ushort, unsigned short)
JOFFLOAD_VECTORS(int, int)
JOFFLOAD_VECTORS(uint, unsigned)
JOFFLOAD_VECTORS(long, long)
JOFFLOAD_VECTORS(ulong, unsigned long)
JOFFLOAD_VECTORS(longlong, long long)
JOFFLOAD_VECTORS(ulonglong, unsigned long long)
JOFFLOAD_VECTORS(float, float)
JOFFLOAD_VECTORS(double, double)
#undef JOFFLOAD_VECTORS

struct dim3 {
    unsigned x, y, z;
    constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
    constexpr dim3(uint3 v) : x(v.x), y(v.y), z(v.z) {}
    constexpr operator uint3() const { return {x, y, z}; }
};
