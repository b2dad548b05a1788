// CUDA's bit and load intrinsics.
#pragma once

#include "joffload/cache_hints.h"
#include "joffload/integers.h"
#include "joffload/packed_integers.h"

JOFFLOAD_INLINE int __float_as_int(float x) { return __builtin_bit_cast(int, x); }
JOFFLOAD_INLINE unsigned __float_as_uint(float x) { return __builtin_bit_cast(unsigned, x); }
JOFFLOAD_INLINE float __int_as_float(int x) { return __builtin_bit_cast(float, x); }
JOFFLOAD_INLINE float __uint_as_float(unsigned x) { return __builtin_bit_cast(float, x); }
JOFFLOAD_INLINE long long __double_as_longlong(double x) { return __builtin_bit_cast(long long, x); }
JOFFLOAD_INLINE double __longlong_as_double(long long x) { return __builtin_bit_cast(double, x); }
JOFFLOAD_INLINE int __double2hiint(double x) { return int(__double_as_longlong(x) >> 32); }
JOFFLOAD_INLINE int __double2loint(double x) { return int(__double_as_longlong(x)); }
JOFFLOAD_INLINE double __hiloint2double(int high, int low) {
    return __longlong_as_double(uint64_t(high) << 32 | unsigned(low));
}

JOFFLOAD_INLINE int __popc(unsigned x) { return __builtin_popcount(x); }
JOFFLOAD_INLINE int __popcll(unsigned long long x) { return __builtin_popcountll(x); }
JOFFLOAD_INLINE int __clz(int x) { return x == 0 ? 32 : __builtin_clz(x); }
JOFFLOAD_INLINE int __clzll(long long x) { return x == 0 ? 64 : __builtin_clzll(x); }
JOFFLOAD_INLINE int __ffs(int x) { return __builtin_ffs(x); }
JOFFLOAD_INLINE int __ffsll(long long x) { return __builtin_ffsll(x); }
JOFFLOAD_INLINE int __mulhi(int a, int b) { return int(int64_t(a) * b >> 32); }
JOFFLOAD_INLINE unsigned __umulhi(unsigned a, unsigned b) { return unsigned(uint64_t(a) * b >> 32); }

JOFFLOAD_INLINE long long __mul64hi(long long a, long long b) { return __int128(a) * b >> 64; }
JOFFLOAD_INLINE unsigned long long __umul64hi(unsigned long long a, unsigned long long b) {
    return (unsigned __int128)a * b >> 64;
}
JOFFLOAD_INLINE unsigned __umul24(unsigned a, unsigned b) { return (a & 0xFFFFFF) * (b & 0xFFFFFF); }
JOFFLOAD_INLINE int __mul24(int a, int b) {
    return unsigned(int(unsigned(a) << 8) >> 8) * unsigned(int(unsigned(b) << 8) >> 8);
}

JOFFLOAD_INLINE unsigned __brev(unsigned x) {
    x = (x & 0x55555555) << 1 | (x >> 1 & 0x55555555);
    x = (x & 0x33333333) << 2 | (x >> 2 & 0x33333333);
    return __builtin_bswap32((x & 0x0F0F0F0F) << 4 | (x >> 4 & 0x0F0F0F0F));
}
JOFFLOAD_INLINE unsigned long long __brevll(unsigned long long x) {
    return uint64_t(__brev(x)) << 32 | __brev(x >> 32);
}

JOFFLOAD_INLINE unsigned __byte_perm(unsigned low, unsigned high, unsigned selectors) {
    const uint64_t bytes = uint64_t(high) << 32 | low;
    unsigned result = 0;
    for (int n = 0; n < 4; n++) result |= unsigned(bytes >> 8 * (selectors >> 4 * n & 7) & 0xFF) << 8 * n;
    return result;
}

JOFFLOAD_BUILTIN unsigned __funnelshift_lc(unsigned low, unsigned high, unsigned shift) {
    return unsigned((uint64_t(high) << 32 | low) << min(shift, 32u) >> 32);
}
JOFFLOAD_BUILTIN unsigned __funnelshift_rc(unsigned low, unsigned high, unsigned shift) {
    return unsigned((uint64_t(high) << 32 | low) >> min(shift, 32u));
}
JOFFLOAD_BUILTIN unsigned __funnelshift_l(unsigned low, unsigned high, unsigned shift) {
    return __funnelshift_lc(low, high, shift & 31);
}
JOFFLOAD_BUILTIN unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift) {
    return __funnelshift_rc(low, high, shift & 31);
}

// Finds the nth set bit, counting from base itself: upwards, or downwards if nth is negative.
JOFFLOAD_BUILTIN unsigned __fns(unsigned mask, unsigned base, int nth) {
    if (nth == 0) return base < 32 && (mask >> base & 1) ? base : ~0u;
    const int step = nth > 0 ? 1 : -1;
    for (unsigned place = base; place < 32; place += step) {
        if ((mask >> place & 1) && (nth -= step) == 0) return place;
    }
    return ~0u;
}
