// CUDA's bit and load intrinsics.
#pragma once

JOFFLOAD_INLINE int __float_as_int(float x) { return __builtin_bit_cast(int, x); }
JOFFLOAD_INLINE unsigned __float_as_uint(float x) { return __builtin_bit_cast(unsigned, x); }
JOFFLOAD_INLINE float __int_as_float(int x) { return __builtin_bit_cast(float, x); }
JOFFLOAD_INLINE float __uint_as_float(unsigned x) { return __builtin_bit_cast(float, x); }
JOFFLOAD_INLINE long long __double_as_longlong(double x) { return __builtin_bit_cast(long long, x); }
JOFFLOAD_INLINE double __longlong_as_double(long long x) { return __builtin_bit_cast(double, x); }

JOFFLOAD_INLINE int __popc(unsigned x) { return __builtin_popcount(x); }
JOFFLOAD_INLINE int __popcll(unsigned long long x) { return __builtin_popcountll(x); }
JOFFLOAD_INLINE int __clz(int x) { return x == 0 ? 32 : __builtin_clz(x); }
JOFFLOAD_INLINE int __clzll(long long x) { return x == 0 ? 64 : __builtin_clzll(x); }
JOFFLOAD_INLINE int __ffs(int x) { return __builtin_ffs(x); }
JOFFLOAD_INLINE int __ffsll(long long x) { return __builtin_ffsll(x); }
JOFFLOAD_INLINE int __mulhi(int a, int b) { return int(int64_t(a) * b >> 32); }
JOFFLOAD_INLINE unsigned __umulhi(unsigned a, unsigned b) { return unsigned(uint64_t(a) * b >> 32); }

template <class T>
JOFFLOAD_INLINE T __ldg(const T* address) {
    return *address;
}
