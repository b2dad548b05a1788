// What Hints.java puts into the expressions of a kernel.
#pragma once

namespace joffload {

// The size of memory from which a hinted subscript of the kernel may come within a row of 2^32.
template <int Kernel>
static uint64_t leastWrappingBytes = UINT64_MAX;

template <int Kernel, size_t ElementBytes>
static const uint64_t wrappingBytes = leastWrappingBytes<Kernel> =
    min(leastWrappingBytes<Kernel>, ((uint64_t(1) << 32) - kMaxBlockThreads) * ElementBytes);

template <int Kernel>
JOFFLOAD_INLINE bool subscriptMayWrap() {
    return __builtin_expect(running.launch->largestMemory >= leastWrappingBytes<Kernel>, false);
}

// For a subscript that goes up by one with threadIdx.x. An unsigned one might wrap, so the compiler would fetch element
// by element. Counted back from the end of the row in 64 bits it cannot. The two differ only for an index within a row
// of 2^32. An object's operator may take that, and memory may be so large, so neither gets this form.
template <int Kernel, class Array, class Index>
JOFFLOAD_INLINE auto consecutive(Index index) {
    if constexpr (std::is_same_v<Index, unsigned> && std::is_pointer_v<std::decay_t<Array>>) {
        static_cast<void>(&wrappingBytes<Kernel, sizeof(*std::declval<Array>())>);
        const unsigned last = rowWidth - 1, atEnd = index - threadIdx.x + last;
        return long(atEnd) - long(last) + long(threadIdx.x);
    } else {
        return index;
    }
}

JOFFLOAD_INLINE void keepScalar() { asm(""); }

// Atomics on shared memory, which only one CPU thread uses.
namespace in_block {

template <class T>
JOFFLOAD_INLINE auto wrapping(T value) {
    if constexpr (std::is_integral<T>::value) {
        return std::make_unsigned_t<T>(value);
    } else {
        return value;
    }
}

#define JOFFLOAD_UPDATE(name, result)                                        \
    template <class T>                                                       \
    JOFFLOAD_INLINE T name(T* address, typename NotDeduced<T>::Type value) { \
        const T old = *address;                                              \
        *address = T(result);                                                \
        return old;                                                          \
    }
JOFFLOAD_UPDATE(atomicAdd, wrapping(old) + wrapping(value))
JOFFLOAD_UPDATE(atomicSub, wrapping(old) - wrapping(value))
JOFFLOAD_UPDATE(atomicMin, min(old, value))
JOFFLOAD_UPDATE(atomicMax, max(old, value))
JOFFLOAD_UPDATE(atomicAnd, old& value)
JOFFLOAD_UPDATE(atomicOr, old | value)
JOFFLOAD_UPDATE(atomicXor, old ^ value)
#undef JOFFLOAD_UPDATE

}  // namespace in_block
}  // namespace joffload
