// lrint, lround and their kin saturate on a GPU, and need not in the C library. This comes before math.h.
#pragma once

#include "arithmetic.h"

// C++'s overloads call these builtins.
#define __builtin_lrint(x) ::joffload::arithmetic::truncated<long>(__builtin_rint(x))
#define __builtin_lrintf(x) ::joffload::arithmetic::truncated<long>(__builtin_rintf(x))
#define __builtin_lround(x) ::joffload::arithmetic::truncated<long>(__builtin_round(x))
#define __builtin_lroundf(x) ::joffload::arithmetic::truncated<long>(__builtin_roundf(x))
#define __builtin_llrintf __builtin_lrintf
#define __builtin_llroundf __builtin_lroundf

// These take the place of the C library's functions in every call.
#define JOFFLOAD_TO_LONG(name, Real)                                                      \
    extern inline __attribute__((gnu_inline, always_inline)) long name(Real x) noexcept { \
        return __builtin_##name(x);                                                       \
    }                                                                                     \
    extern inline __attribute__((gnu_inline, always_inline)) long long l##name(Real x) noexcept { return name(x); }
extern "C" {
JOFFLOAD_TO_LONG(lrint, double)
JOFFLOAD_TO_LONG(lrintf, float)
JOFFLOAD_TO_LONG(lround, double)
JOFFLOAD_TO_LONG(lroundf, float)
}
#undef JOFFLOAD_TO_LONG
