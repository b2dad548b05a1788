// The functions of CUDA's Math API that the C library lacks. Each works in a wider type and rounds once.
#pragma once

namespace joffload {

template <class Real>
using Wider = std::conditional_t<sizeof(Real) == sizeof(float), double, long double>;

constexpr long double kPi = 3.14159265358979323846264338327950288L;
constexpr long double kRootOfPi = 1.77245385090551602729816748334114518L;
constexpr long double kRootOfTwo = 1.41421356237309504880168872420969808L;

// Solves erf(x) = value, where rest = 1 - value is at most 1. Only the smaller of the two needs to be exact.
template <class Wide>
Wide invertErf(Wide value, Wide rest) {
    if (!(rest > 0)) return rest == 0 ? INFINITY : NAN;
    const bool isTail = rest < value;
    Wide x = value * Wide(kRootOfPi / 2);
    if (isTail) {
        // Winitzki's approximation, which is good to two or three digits.
        const Wide a = 0.147, w = log(rest * (2 - rest)), t = 2 / (Wide(kPi) * a) + w / 2;
        x = sqrt(sqrt(t * t - w / a) - t);
    }
    // Each step of Halley's method triples the digits.
    for (int i = 0; i < 8; i++) {
        const Wide newton = (isTail ? rest - erfc(x) : erf(x) - value) * exp(x * x) * Wide(kRootOfPi / 2);
        x -= newton / (1 + x * newton);
        if (fabs(newton) <= x * Wide(1e-8)) break;
    }
    return x;
}

template <class Wide>
Wide inverseErf(Wide x) {
    return copysign(invertErf(fabs(x), 1 - fabs(x)), x);
}

template <class Wide>
Wide inverseErfc(Wide x) {
    return x > 1 ? -invertErf(x - 1, 2 - x) : invertErf(1 - x, x);
}

template <class Wide>
Wide scaledErfc(Wide x) {
    if (x < 25) return exp(x * x) * erfc(x);
    Wide sum = 1;
    for (int odd = 19; odd > 0; odd -= 2) sum = 1 - sum * odd / (2 * x * x);
    return sum / (x * Wide(kRootOfPi));
}

// sin(pi * x + quarters * pi / 2). The argument is reduced exactly, so that the zeros are exact.
template <class Wide>
Wide sineOfHalfTurns(Wide x, int quarters) {
    if (!isfinite(x)) return NAN;
    const Wide reduced = fmod(x, Wide(2)), nearest = rint(2 * reduced), angle = (reduced - nearest / 2) * Wide(kPi);
    const int quadrant = int(nearest) + quarters;
    const Wide result = quadrant & 1 ? cos(angle) : sin(angle);
    if (result == 0) return quarters == 0 ? copysign(Wide(0), x) : 0;
    return quadrant & 2 ? -result : result;
}

// The power series. Its terms all have one sign, so nothing cancels.
template <class Wide>
Wide modifiedBessel(Wide x, int order) {
    Wide term = order == 0 && x == x ? 1 : x / 2, sum = term;
    for (int k = 1; fabs(term) > fabs(sum) * Wide(1e-20); k++) {
        term *= x * x / (4 * k * (k + order));
        sum += term;
    }
    return sum;
}

// An infinite part counts for more than a NaN.
template <class Real>
JOFFLOAD_DEVICE Wider<Real> lengthOf(int count, const Real* parts) {
    Wider<Real> sum = 0;
    bool isInfinite = false;
    for (int i = 0; i < count; i++) {
        sum += Wider<Real>(parts[i]) * parts[i];
        isInfinite |= isinf(parts[i]);
    }
    return isInfinite ? INFINITY : sqrt(sum);
}

template <class Real, class... More>
JOFFLOAD_DEVICE Wider<Real> lengthOfParts(Real first, More... more) {
    const Real parts[] = {first, more...};
    return lengthOf(1 + sizeof...(more), parts);
}

}  // namespace joffload

// Declares the function for double, and both of its names for float. The expression may use T and Wide.
#define JOFFLOAD_FORM(Real, Result, name, parameters, ...)     \
    template <class T = Real, class Wide = joffload::Wider<T>> \
    JOFFLOAD_DEVICE Result name parameters(Real) {             \
        return __VA_ARGS__;                                    \
    }
#define JOFFLOAD_FORMS(name, parameters, ...)                    \
    JOFFLOAD_FORM(double, double, name, parameters, __VA_ARGS__) \
    JOFFLOAD_FORM(float, float, name, parameters, __VA_ARGS__)   \
    JOFFLOAD_FORM(float, float, name##f, parameters, __VA_ARGS__)
#define JOFFLOAD_ONE(T) (T x)
#define JOFFLOAD_TWO(T) (T x, T y)
#define JOFFLOAD_THREE(T) (T x, T y, T z)
#define JOFFLOAD_FOUR(T) (T x, T y, T z, T w)
#define JOFFLOAD_MANY(T) (int count, const T* parts)

JOFFLOAD_FORMS(erfinv, JOFFLOAD_ONE, joffload::inverseErf<Wide>(x))
JOFFLOAD_FORMS(erfcinv, JOFFLOAD_ONE, joffload::inverseErfc<Wide>(x))
JOFFLOAD_FORMS(erfcx, JOFFLOAD_ONE, joffload::scaledErfc<Wide>(x))
JOFFLOAD_FORMS(normcdfinv, JOFFLOAD_ONE, 0 - Wide(joffload::kRootOfTwo) * joffload::inverseErfc(2 * Wide(x)))
JOFFLOAD_FORMS(sinpi, JOFFLOAD_ONE, joffload::sineOfHalfTurns<Wide>(x, 0))
JOFFLOAD_FORMS(cospi, JOFFLOAD_ONE, joffload::sineOfHalfTurns<Wide>(x, 1))
JOFFLOAD_FORMS(cyl_bessel_i0, JOFFLOAD_ONE, joffload::modifiedBessel<Wide>(x, 0))
JOFFLOAD_FORMS(cyl_bessel_i1, JOFFLOAD_ONE, joffload::modifiedBessel<Wide>(x, 1))
JOFFLOAD_FORMS(rhypot, JOFFLOAD_TWO, 1 / joffload::lengthOfParts<T>(x, y))
JOFFLOAD_FORMS(norm3d, JOFFLOAD_THREE, joffload::lengthOfParts<T>(x, y, z))
JOFFLOAD_FORMS(rnorm3d, JOFFLOAD_THREE, 1 / joffload::lengthOfParts<T>(x, y, z))
JOFFLOAD_FORMS(norm4d, JOFFLOAD_FOUR, joffload::lengthOfParts<T>(x, y, z, w))
JOFFLOAD_FORMS(rnorm4d, JOFFLOAD_FOUR, 1 / joffload::lengthOfParts<T>(x, y, z, w))
JOFFLOAD_FORMS(norm, JOFFLOAD_MANY, joffload::lengthOf<T>(count, parts))
JOFFLOAD_FORMS(rnorm, JOFFLOAD_MANY, 1 / joffload::lengthOf<T>(count, parts))

#undef JOFFLOAD_MANY
#undef JOFFLOAD_FOUR
#undef JOFFLOAD_THREE
#undef JOFFLOAD_TWO
#undef JOFFLOAD_ONE
#undef JOFFLOAD_FORMS
#undef JOFFLOAD_FORM

JOFFLOAD_BUILTIN void sincospi(double x, double* sine, double* cosine) { *sine = sinpi(x), *cosine = cospi(x); }
JOFFLOAD_BUILTIN void sincospif(float x, float* sine, float* cosine) { *sine = sinpif(x), *cosine = cospif(x); }
JOFFLOAD_BUILTIN void sincospi(float x, float* sine, float* cosine) { sincospif(x, sine, cosine); }
