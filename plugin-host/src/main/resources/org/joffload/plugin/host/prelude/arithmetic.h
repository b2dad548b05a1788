// Conversions and shifts that C++ leaves undefined, with the results of PTX's cvt.rzi, shl and shr. The Java package
// arithmetic writes the tags below beside operands whose types it does not know. A tag acts on the types that it is
// for, and leaves any other operand as it was: mostly through the built-in comma, which even keeps a bit-field one.
#pragma once

#include <type_traits>
#include <utility>

#define JOFFLOAD_CONSTEXPR constexpr __attribute__((always_inline))

namespace joffload::arithmetic {

template <bool Condition>
using Where = std::enable_if_t<Condition, int>;

template <class T>
constexpr bool kIsInteger = std::is_integral<T>::value && !std::is_same<std::remove_cv_t<T>, bool>::value;

// It saturates, but to no fewer than 32 bits, of which a narrower type keeps the low ones. NaN gives the top bit alone
// if either type has 64 bits, or else 0.
template <class Integer, class Real>
JOFFLOAD_CONSTEXPR Integer truncated(Real x) {
    using Word = std::conditional_t<sizeof(Integer) <= 4, unsigned, unsigned long>;
    constexpr bool isSigned = std::is_signed<Integer>::value;
    using Wide = std::conditional_t<isSigned, std::make_signed_t<Word>, Word>;
    constexpr Word top = Word(1) << (8 * sizeof(Word) - 1), least = isSigned ? top : 0;
    constexpr Word ofNan = sizeof(Real) > 4 || sizeof(Word) > 4 ? top : 0;
    constexpr Real below = isSigned ? -Real(top) : 0, beyond = isSigned ? Real(top) : 2 * Real(top);

    // Out of range, this has no meaning but does not trap, and is replaced. A guard before it would become a branch.
    Word result = Wide(x);
    result = x > below ? result : least;
    if constexpr (ofNan != least) result = x == x ? result : ofNan;
    return Integer(x >= beyond ? ~least : result);
}

template <class T, class Value>
JOFFLOAD_CONSTEXPR T converted(Value value) {
    if constexpr (kIsInteger<T> && std::is_floating_point<Value>::value) {
        return truncated<T>(value);
    } else {
        return value;
    }
}

// (To<T>(), x) is an x that is about to become a T.
template <class T>
struct To {};

template <class T, bool IsEnum = std::is_enum<T>::value>
struct Underlying : std::enable_if<kIsInteger<T>, T> {};
template <class T>
struct Underlying<T, true> : Underlying<std::underlying_type_t<T>> {};
template <class T>
using IntegerOf = typename Underlying<std::decay_t<T>>::type;

template <class T, class Real, class Integer = IntegerOf<T>, Where<std::is_floating_point<Real>::value> = 0>
JOFFLOAD_CONSTEXPR Integer operator,(To<T>, Real x) {
    return truncated<Integer>(x);
}

// Finds the type of a class's conversion to a number, if it has only one and that is to a floating type.
struct OnlyConversion {
    static float of(float);
    static double of(double);
    static void of(int);
    static void of(long);
    static void of(long long);
    static void of(unsigned);
    static void of(unsigned long);
    static void of(unsigned long long);
};

template <class Class, class T, class = void>
constexpr bool kHasOperator = false;
template <class Class, class T>
constexpr bool kHasOperator<Class, T, std::void_t<decltype(std::declval<Class>().operator T())>> = true;

template <class T, class Class, class Integer = IntegerOf<T>, Where<std::is_class<std::decay_t<Class>>::value> = 0,
          class Real = decltype(OnlyConversion::of(std::declval<Class>())),
          Where<std::is_floating_point<Real>::value && !kHasOperator<Class, std::decay_t<T>>> = 0>
JOFFLOAD_CONSTEXPR Integer operator,(To<T>, Class&& x) {
    return truncated<Integer, Real>(static_cast<Class&&>(x));
}

// (ToWanted<>(), x) is an x that becomes whatever its place asks for, which may differ between a template's instances.
// One that could become a class would make that class's constructors ambiguous, so numbers alone are tried first.
template <bool MayBeClass = false>
struct ToWanted {};

template <class Real, bool MayBeClass>
struct Converting {
    Real value;

    template <class T, Where<MayBeClass ? std::is_convertible<Real, T>::value : std::is_arithmetic<T>::value> = 0>
    JOFFLOAD_CONSTEXPR operator T() const {
        return converted<T>(value);
    }
};

template <bool MayBeClass, class Real, Where<std::is_floating_point<Real>::value> = 0>
JOFFLOAD_CONSTEXPR Converting<Real, MayBeClass> operator,(ToWanted<MayBeClass>, Real x) {
    return {x};
}

// (effect(), x) is an x that GCC reads before the left side of an update; see Updates.java.
JOFFLOAD_CONSTEXPR void effect() {}

// (Placed(), x) is a copy of x, whose place in the source g++ does not lose.
struct Placed {};

template <class Real, Where<std::is_floating_point<Real>::value> = 0>
JOFFLOAD_CONSTEXPR Real operator,(Placed, Real x) {
    return x;
}

// A count is its low 32 bits, without a sign. One of the type's width or more shifts every bit out.
template <class Integer>
JOFFLOAD_CONSTEXPR Integer shiftedLeft(Integer x, unsigned count) {
    constexpr unsigned last = 8 * sizeof(Integer) - 1;
    return Integer(std::make_unsigned_t<Integer>(x) << (count & last)) & -Integer(count <= last);
}

template <class Integer>
JOFFLOAD_CONSTEXPR Integer shiftedRight(Integer x, unsigned count) {
    constexpr unsigned last = 8 * sizeof(Integer) - 1;
    if constexpr (std::is_signed<Integer>::value) {
        return x >> (count < last ? count : last);
    } else {
        return x >> (count & last) & -Integer(count <= last);
    }
}

// x << Shift<>() << n is x << n. Where the source overloads shifts, a count that is no integer may be meant for those.
template <bool IsOverloaded = false>
struct Shift {};

template <class Integer, bool IsOverloaded>
struct Shifting {
    template <class Count>
    static constexpr bool kCounts =
        IsOverloaded ? std::is_integral<Count>::value
                     : std::is_convertible<Count, unsigned>::value && !std::is_floating_point<Count>::value;

    Integer value;

    JOFFLOAD_CONSTEXPR operator Integer() const { return value; }

    template <class Count, Where<kCounts<Count>> = 0>
    JOFFLOAD_CONSTEXPR auto operator<<(Count count) const {
        return shiftedLeft(+value, count);
    }

    template <class Count, Where<kCounts<Count>> = 0>
    JOFFLOAD_CONSTEXPR auto operator>>(Count count) const {
        return shiftedRight(+value, count);
    }
};

template <class Integer, bool IsOverloaded, Where<std::is_integral<Integer>::value> = 0>
JOFFLOAD_CONSTEXPR Shifting<Integer, IsOverloaded> operator<<(Integer x, Shift<IsOverloaded>) {
    return {x};
}

// The tag's reference makes this a better match than a stream's template for any const T&.
template <class Other, bool IsOverloaded, Where<!std::is_integral<std::decay_t<Other>>::value> = 0>
JOFFLOAD_CONSTEXPR Other&& operator<<(Other&& x, Shift<IsOverloaded>&&) {
    return static_cast<Other&&>(x);
}

// (Update(), x) += y is x += y. Nothing can refer to a bit-field, so there it is x = copyOf(x) += y.
struct Update {};

template <class Held>
struct Updating {
    Held held;

#define JOFFLOAD_UPDATE(assignment, result)                       \
    template <class Operand>                                      \
    JOFFLOAD_CONSTEXPR Held& operator assignment(Operand other) { \
        held = converted<std::decay_t<Held>>(result);             \
        return held;                                              \
    }
    JOFFLOAD_UPDATE(+=, held + other)
    JOFFLOAD_UPDATE(-=, held - other)
    JOFFLOAD_UPDATE(*=, held* other)
    JOFFLOAD_UPDATE(/=, held / other)
    JOFFLOAD_UPDATE(<<=, shiftedLeft(+held, other))
    JOFFLOAD_UPDATE(>>=, shiftedRight(+held, other))
#undef JOFFLOAD_UPDATE
};

template <class Integer, Where<kIsInteger<Integer>> = 0>
JOFFLOAD_CONSTEXPR Updating<Integer&> operator,(Update, Integer& x) {
    return {x};
}

template <class T>
JOFFLOAD_CONSTEXPR Updating<T> copyOf(T x) {
    return {x};
}

}  // namespace joffload::arithmetic

#undef JOFFLOAD_CONSTEXPR
