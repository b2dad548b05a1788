// CUDA's atomics and fences. They are overloads, as in CUDA, so that the value converts to the pointer's type.
#pragma once

namespace joffload {

template <class T, class Update>
JOFFLOAD_INLINE T atomicUpdate(T* address, Update update) {
    T before;
    __atomic_load(address, &before, __ATOMIC_RELAXED);
    T after = update(before);
    while (!__atomic_compare_exchange(address, &before, &after, true, __ATOMIC_ACQ_REL, __ATOMIC_RELAXED)) {
        after = update(before);
    }
    return before;
}

}  // namespace joffload

#define JOFFLOAD_ATOMIC(name, T, operation) \
    JOFFLOAD_BUILTIN T name(T* address, T value) { return operation; }
#define JOFFLOAD_FETCH(name, T, builtin) JOFFLOAD_ATOMIC(name, T, builtin(address, value, __ATOMIC_ACQ_REL))
#define JOFFLOAD_UPDATE(name, T, result) \
    JOFFLOAD_ATOMIC(name, T, joffload::atomicUpdate(address, [value](T old) -> T { return result; }))

#define JOFFLOAD_COMPARE_AND_SWAP(T)                                                                       \
    JOFFLOAD_BUILTIN T atomicCAS(T* address, T expected, T value) {                                        \
        __atomic_compare_exchange_n(address, &expected, value, false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE); \
        return expected;                                                                                   \
    }

#define JOFFLOAD_INTEGER_ATOMICS(T)                    \
    JOFFLOAD_FETCH(atomicAdd, T, __atomic_fetch_add)   \
    JOFFLOAD_FETCH(atomicSub, T, __atomic_fetch_sub)   \
    JOFFLOAD_FETCH(atomicAnd, T, __atomic_fetch_and)   \
    JOFFLOAD_FETCH(atomicOr, T, __atomic_fetch_or)     \
    JOFFLOAD_FETCH(atomicXor, T, __atomic_fetch_xor)   \
    JOFFLOAD_FETCH(atomicExch, T, __atomic_exchange_n) \
    JOFFLOAD_UPDATE(atomicMin, T, min(old, value))     \
    JOFFLOAD_UPDATE(atomicMax, T, max(old, value))     \
    JOFFLOAD_COMPARE_AND_SWAP(T)

JOFFLOAD_INTEGER_ATOMICS(int)
JOFFLOAD_INTEGER_ATOMICS(unsigned)
JOFFLOAD_INTEGER_ATOMICS(long long)
JOFFLOAD_INTEGER_ATOMICS(unsigned long long)
// CUDA has none for these, which are int64_t and uint64_t.
JOFFLOAD_INTEGER_ATOMICS(long)
JOFFLOAD_INTEGER_ATOMICS(unsigned long)
JOFFLOAD_COMPARE_AND_SWAP(unsigned short)
JOFFLOAD_UPDATE(atomicAdd, float, old + value)
JOFFLOAD_UPDATE(atomicAdd, double, old + value)
JOFFLOAD_UPDATE(atomicExch, float, value)
JOFFLOAD_UPDATE(atomicInc, unsigned, old >= value ? 0 : old + 1)
JOFFLOAD_UPDATE(atomicDec, unsigned, old == 0 || old > value ? value : old - 1)

#undef JOFFLOAD_INTEGER_ATOMICS
#undef JOFFLOAD_COMPARE_AND_SWAP
#undef JOFFLOAD_UPDATE
#undef JOFFLOAD_FETCH
#undef JOFFLOAD_ATOMIC

#include "joffload/derived_atomics.h"

// One CPU thread runs a whole block, so only the compiler needs holding back.
JOFFLOAD_INLINE void __threadfence_block() { __atomic_signal_fence(__ATOMIC_SEQ_CST); }
JOFFLOAD_INLINE void __threadfence() { __atomic_thread_fence(__ATOMIC_SEQ_CST); }
JOFFLOAD_INLINE void __threadfence_system() { __atomic_thread_fence(__ATOMIC_SEQ_CST); }
