// What Hints.java puts into the expressions of a kernel.
#pragma once

namespace joffload {

// For an index that goes up by one with threadIdx.x. An unsigned one might wrap, so the compiler would fetch element by
// element. Counted back from the end of the row in 64 bits it cannot. The two differ only for an index that overflows
// within the row, after threads that use it.
template <class Index>
JOFFLOAD_INLINE auto consecutive(Index index) {
    if constexpr (std::is_same<Index, unsigned>::value) {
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
