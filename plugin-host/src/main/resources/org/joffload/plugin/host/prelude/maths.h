// The maths that CUDA has beyond the C library's, in forms that compilers can vectorise.
#pragma once

#include "joffload/rounded_arithmetic.h"

// glibc has vector versions of these, but declares them only under -ffast-math.
#if defined(__x86_64__) && defined(__GLIBC__)
#define JOFFLOAD_HAS_LIBMVEC 1
#ifndef __clang__
#define JOFFLOAD_SIMD(declaration) extern "C" declaration noexcept __attribute__((simd("notinbranch"), const));
JOFFLOAD_SIMD(float sinf(float))
JOFFLOAD_SIMD(float cosf(float))
JOFFLOAD_SIMD(double exp(double))
JOFFLOAD_SIMD(double log(double))
JOFFLOAD_SIMD(double sin(double))
JOFFLOAD_SIMD(double cos(double))
JOFFLOAD_SIMD(double pow(double, double))
#undef JOFFLOAD_SIMD
#endif
#endif

JOFFLOAD_INLINE float min(float a, float b) { return joffload::maths::lesser(a, b); }
JOFFLOAD_INLINE float max(float a, float b) { return joffload::maths::greater(a, b); }
JOFFLOAD_INLINE double min(double a, double b) { return joffload::maths::lesser(a, b); }
JOFFLOAD_INLINE double max(double a, double b) { return joffload::maths::greater(a, b); }

#define JOFFLOAD_MIN_MAX(Result, A, B)                                                             \
    JOFFLOAD_INLINE Result min(A a, B b) { return (Result)a < (Result)b ? (Result)a : (Result)b; } \
    JOFFLOAD_INLINE Result max(A a, B b) { return (Result)a > (Result)b ? (Result)a : (Result)b; }
#define JOFFLOAD_INTEGER_MIN_MAX(T)                      \
    JOFFLOAD_MIN_MAX(T, T, T)                            \
    JOFFLOAD_MIN_MAX(unsigned T, unsigned T, unsigned T) \
    JOFFLOAD_MIN_MAX(unsigned T, T, unsigned T)          \
    JOFFLOAD_MIN_MAX(unsigned T, unsigned T, T)
JOFFLOAD_INTEGER_MIN_MAX(int)
JOFFLOAD_INTEGER_MIN_MAX(long)
JOFFLOAD_INTEGER_MIN_MAX(long long)
#undef JOFFLOAD_INTEGER_MIN_MAX
#undef JOFFLOAD_MIN_MAX

JOFFLOAD_INLINE double min(float a, double b) { return min(double(a), b); }
JOFFLOAD_INLINE double min(double a, float b) { return min(a, double(b)); }
JOFFLOAD_INLINE double max(float a, double b) { return max(double(a), b); }
JOFFLOAD_INLINE double max(double a, float b) { return max(a, double(b)); }

// Some C libraries declare these names too, so macros redirect them.
JOFFLOAD_INLINE float joffload_fminf(float a, float b) { return min(a, b); }
JOFFLOAD_INLINE float joffload_fmaxf(float a, float b) { return max(a, b); }
JOFFLOAD_INLINE float joffload_rsqrtf(float x) { return 1.0f / sqrtf(x); }
JOFFLOAD_INLINE double joffload_rsqrt(double x) { return 1.0 / sqrt(x); }
JOFFLOAD_INLINE float joffload_rsqrt(float x) { return joffload_rsqrtf(x); }
JOFFLOAD_INLINE float joffload_cosf(float x) { return joffload::maths::cosine(x); }
JOFFLOAD_INLINE void joffload_sincosf(float x, float* sine, float* cosine) {
    *sine = sinf(x);
    *cosine = joffload_cosf(x);
}
namespace std {
using ::joffload_cosf;
using ::joffload_fmaxf;
using ::joffload_fminf;
}  // namespace std
#define cosf joffload_cosf
#define sincosf joffload_sincosf
#define fminf joffload_fminf
#define fmaxf joffload_fmaxf
#define rsqrtf joffload_rsqrtf
#define rsqrt joffload_rsqrt

JOFFLOAD_INLINE float rcbrtf(float x) { return 1.0f / cbrtf(x); }
JOFFLOAD_INLINE double rcbrt(double x) { return 1.0 / cbrt(x); }
JOFFLOAD_INLINE float normcdff(float x) { return joffload::maths::scaledErfc(-x * M_SQRT1_2, 0.5); }
JOFFLOAD_INLINE double normcdf(double x) {
    const double t = -x * M_SQRT1_2, nearly = 0.5 * erfc(t);
    if (!(t > 0.5 && t < 30)) return nearly;
    // The tail is so steep that the rounding of t, and of the constant, would cost three digits.
    const double restOfT = fma(-x, M_SQRT1_2, -t) + x * 4.8336466567264567e-17;
    return nearly - nearly * 2 * t * restOfT;
}
JOFFLOAD_BUILTIN double fdivide(double a, double b) { return a / b; }
JOFFLOAD_INLINE float fdividef(float a, float b) { return a / b; }
// A GPU multiplies by the reciprocal, which it takes for 0 once that is subnormal.
JOFFLOAD_INLINE float __fdividef(float a, float b) { return a / (fabsf(b) > 0x1p126f ? b * INFINITY : b); }
JOFFLOAD_INLINE float __saturatef(float x) { return min(max(x, 0.0f), 1.0f); }

// CUDA overloads these for float, and C++ does not.
JOFFLOAD_BUILTIN float rcbrt(float x) { return rcbrtf(x); }
JOFFLOAD_BUILTIN float normcdf(float x) { return normcdff(x); }
JOFFLOAD_BUILTIN float exp10(float x) { return exp10f(x); }
JOFFLOAD_BUILTIN float j0(float x) { return j0f(x); }
JOFFLOAD_BUILTIN float j1(float x) { return j1f(x); }
JOFFLOAD_BUILTIN float jn(int order, float x) { return jnf(order, x); }
JOFFLOAD_BUILTIN float y0(float x) { return y0f(x); }
JOFFLOAD_BUILTIN float y1(float x) { return y1f(x); }
JOFFLOAD_BUILTIN float yn(int order, float x) { return ynf(order, x); }
JOFFLOAD_BUILTIN void sincos(float x, float* sine, float* cosine) { sincosf(x, sine, cosine); }

// A GPU's fast approximations. Here they are the accurate functions.
#define __expf expf
#define __exp10f exp10f
#define __logf logf
#define __log2f log2f
#define __log10f log10f
#define __sinf sinf
#define __cosf cosf
#define __tanf tanf
#define __tanhf tanhf
#define __sincosf sincosf
#define __powf joffload_powf

// A GPU goes through the logarithm of the base, even for a whole exponent.
JOFFLOAD_INLINE float joffload_powf(float x, float y) { return joffload::maths::choose(x < 0, NAN, powf(x, y)); }

// C++ would make this a double.
JOFFLOAD_INLINE float pow(float base, int exponent) { return powf(base, float(exponent)); }
