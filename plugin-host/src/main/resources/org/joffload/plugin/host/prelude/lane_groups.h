// Runs a group of neighbouring threads through the loops of a kernel together. LaneLoops.java writes the calls.
#pragma once

namespace joffload {

// Two vectors of floats under AVX2 hide latency and still fit in its registers. Blocks are often this wide.
constexpr int kWideGroup = 16;
constexpr int kNarrowGroup = 8;
#if defined(__AVX512F__) && !defined(__clang__)
// Two vectors again. One alone would wait for each of its masks.
constexpr int kWidestGroup = 32;
#else
constexpr int kWidestGroup = kWideGroup;
#endif

// A mask that is not 0.
constexpr int kOn = -1;

// The number of parts of one of CUDA's vectors, and 0 for any other type.
template <class T>
constexpr int kParts = 0;
#define JOFFLOAD_PARTS(name)           \
    template <>                        \
    constexpr int kParts<name##2> = 2; \
    template <>                        \
    constexpr int kParts<name##3> = 3; \
    template <>                        \
    constexpr int kParts<name##4> = 4;
JOFFLOAD_PARTS(float)
JOFFLOAD_PARTS(double)
JOFFLOAD_PARTS(int)
JOFFLOAD_PARTS(uint)
#undef JOFFLOAD_PARTS

// A variable's value for each lane, of a number or pointer.
template <class T>
struct ScalarLanes {
    using Value = T;
    // Narrower values would need more lanes to fill a vector.
    using Stored = std::conditional_t<std::is_integral<T>::value && sizeof(T) < sizeof(int), int, T>;

    alignas(32) Stored values[kWidestGroup];

    T load(int lane) const { return T(values[lane]); }
    void store(int lane, T value) { values[lane] = value; }
};

// Of a vector, part by part.
template <class T>
struct VectorLanes {
    using Value = T;

    ScalarLanes<decltype(T::x)> x, y, z, w;

    T load(int lane) const {
        if constexpr (kParts<T> == 2) return {x.load(lane), y.load(lane)};
        if constexpr (kParts<T> == 3) return {x.load(lane), y.load(lane), z.load(lane)};
        if constexpr (kParts<T> == 4) return {x.load(lane), y.load(lane), z.load(lane), w.load(lane)};
    }

    void store(int lane, const T& value) {
        x.store(lane, value.x);
        y.store(lane, value.y);
        if constexpr (kParts<T> > 2) z.store(lane, value.z);
        if constexpr (kParts<T> > 3) w.store(lane, value.w);
    }
};

// Of anything else, or of a variable that has an address: it is used in place. A type that cannot be kept here does not
// compile, and the kernel then runs without lanes. One with constructors must be too loosely aligned to point to
// itself.
template <class Declared, class T = std::remove_const_t<Declared>>
struct PlacedLanes {
    static_assert(kIsBytes<T> || (std::is_trivially_copyable<T>::value && alignof(T) < alignof(void*)));
    static_assert(sizeof(T) <= 1024);
    union {
        T values[kWidestGroup];
    };

    PlacedLanes() {}
    // A const variable stays so, or it might choose other overloads.
    Declared& load(int lane) { return values[lane]; }
    void store(int lane, const T& value) {
        if (__builtin_addressof(value) != values + lane) memcpy(static_cast<void*>(values + lane), &value, sizeof(T));
    }
};

template <class Declared, bool HasAddress, class T = std::remove_const_t<std::remove_reference_t<Declared>>>
using LaneValues = std::conditional_t<
    !HasAddress && std::is_scalar<T>::value, ScalarLanes<T>,
    std::conditional_t<!HasAddress && kParts<T> != 0, VectorLanes<T>, PlacedLanes<std::remove_reference_t<Declared>>>>;

using LaneMask = ScalarLanes<int>;

// Gives a lane's variable its first value.
template <class T>
JOFFLOAD_INLINE void start(const T& variable, const T& value) {
    if constexpr (std::is_scalar<T>::value || kParts<T> != 0) {
        const_cast<T&>(variable) = value;
    } else {
        memcpy(const_cast<void*>(static_cast<const void*>(__builtin_addressof(variable))), __builtin_addressof(value),
               sizeof(T));
    }
}

template <class T, class Value>
JOFFLOAD_INLINE void putBack(T& kept, const Value& value) {
    if constexpr (!std::is_const<T>::value) kept = value;
}

// The type of a counter that the lanes share. One that has an address might be changed through it.
template <class T>
T valueOf(const ScalarLanes<T>&);
template <class Lanes>
using ValueOf = decltype(valueOf(std::declval<Lanes>()));

// The width is a constant once all is inlined.
struct LaneGroup {
    int row, first, width;

    // The loop that is vectorised. Unrolled before that, it would stay scalar; unrolled after, it keeps the lanes'
    // values in registers.
    template <class Body>
    __attribute__((always_inline)) void each(Body body, bool allAreOn = false) const {
#ifdef __clang__
#pragma clang loop vectorize_width(kWideGroup) interleave_count(1) unroll(disable)
#else
#pragma GCC unroll 4
#endif
        for (int lane = 0; lane < width; lane++) {
            threadIdx.x = first + lane;
            body(row + first + lane, lane, allAreOn);
        }
    }

    template <class Body>
    __attribute__((always_inline)) void each(const LaneMask& mask, Body body) const {
        if (all(mask)) {
            each(body, true);
        } else {
            each(body, false);
        }
    }

    __attribute__((always_inline)) bool any(const LaneMask& mask) const { return differs(mask, 0); }
    __attribute__((always_inline)) bool all(const LaneMask& mask) const { return !differs(mask, kOn); }

  private:
    __attribute__((always_inline)) bool differs(const LaneMask& mask, int value) const {
        typedef int Eight __attribute__((vector_size(32)));
        const Eight* parts = reinterpret_cast<const Eight*>(mask.values);
        Eight differences = parts[0] ^ value;
        for (int part = 1; part < width / 8; part++) differences |= parts[part] ^ value;
#ifdef __AVX__
        typedef float Signs __attribute__((vector_size(32)));
        return __builtin_ia32_movmskps256(Signs(differences)) != 0;
#else
        int any = 0;
        for (int lane = 0; lane < 8; lane++) any |= differences[lane];
        return any != 0;
#endif
    }
};

// The two forms of a region.
template <class ForGroup, class ForThread>
struct InLanes {
    ForGroup forGroup;
    ForThread forThread;
};

template <class ForGroup, class ForThread>
JOFFLOAD_INLINE InLanes<ForGroup, ForThread> inLanes(ForGroup forGroup, ForThread forThread) {
    return {forGroup, forThread};
}

template <class ForGroup, class ForThread>
JOFFLOAD_INLINE void forThreadsInRow(int row, int first, int end, InLanes<ForGroup, ForThread> body) {
    const auto runGroups = [&](int width) __attribute__((always_inline)) {
        for (; end - first >= width; first += width) body.forGroup({row, first & (kMaxBlockThreads - 1), width});
    };
    if constexpr (kWidestGroup > kWideGroup) runGroups(kWidestGroup);
    runGroups(kWideGroup);
#ifdef __clang__
    // Its loops over lanes have one width.
    if (first < end) forThreadsInRow(row, first, end, body.forThread);
#else
    runGroups(kNarrowGroup);
    for (; first < end; first++) {
        keepScalar();
        threadIdx.x = first;
        body.forThread(row + first);
    }
#endif
}

}  // namespace joffload
