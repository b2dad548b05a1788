// CUDA's warp functions, for warps of 32 fibres.
#pragma once

#include "joffload/lanes.h"

namespace joffload {

// Waits for the lanes of the mask, and returns what the function makes of their values.
__attribute__((noinline, unused)) static uint64_t meet(unsigned mask, uint64_t value, unsigned operand,
                                                       Combine combine) {
    Fibre* self = currentFibre();
    Warp& warp = *self->warp;
    const unsigned bit = 1u << self->lane;
    Request& request = warp.requests[self->lane];
    // CUDA leaves it open what a lane gets that is not in its own mask.
    request.mask = mask & bit ? mask : bit;
    request.value = value;
    request.operand = operand;
    request.combine = combine;
    warp.atFunction |= bit;
    releaseFunctionIfFull(warp, request.mask);
    wait(self);
    return request.result;
}

// Lockstep.java puts these where code counts on a warp running in step. A site is a place in the source.
__attribute__((noinline, unused)) static void inStep(unsigned site) {
    Fibre* self = currentFibre();
    self->warp->requests[self->lane].site = site;
    self->warp->atStep |= 1u << self->lane;
    wait(self);
}

template <class T>
JOFFLOAD_INLINE uint64_t bitsOf(const T& value) {
    static_assert(sizeof(T) <= sizeof(uint64_t), "warp functions take values of up to 8 bytes");
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof(T));
    return bits;
}

// A lane that takes no part gives 0, which is what programs count on although CUDA does not promise it.
template <class T>
JOFFLOAD_INLINE T readLane(unsigned mask, T value, unsigned source) {
    const uint64_t bits = meet(mask, bitsOf(value), source, [](const Warp& warp, unsigned group, unsigned lane) {
        const unsigned from = warp.requests[lane].operand;
        return group >> from & 1 ? warp.requests[from].value : 0;
    });
    memcpy(static_cast<void*>(&value), &bits, sizeof(T));
    return value;
}

// Returns the lanes whose value equals the wanted one.
static inline unsigned lanesWith(const Warp& warp, unsigned group, uint64_t wanted) {
    unsigned lanes = 0;
    forEachLane(group, [&](unsigned lane) { lanes |= unsigned(warp.requests[lane].value == wanted) << lane; });
    return lanes;
}

}  // namespace joffload

static inline unsigned __activemask() {
    const joffload::Fibre* self = joffload::currentFibre();
    return self->warp->requests[self->lane].activeLanes;
}

static inline void __syncwarp(unsigned mask = ~0u) { joffload::readLane(mask, 0, 0); }

static inline unsigned __ballot_sync(unsigned mask, int predicate) {
    return joffload::meet(mask, predicate != 0, 0, [](const joffload::Warp& warp, unsigned group, unsigned) {
        return uint64_t(joffload::lanesWith(warp, group, 1));
    });
}
static inline int __any_sync(unsigned mask, int predicate) { return __ballot_sync(mask, predicate) != 0; }
static inline int __all_sync(unsigned mask, int predicate) { return __ballot_sync(mask, !predicate) == 0; }

// HIP's forms, and those of old CUDA, have no mask.
static inline unsigned long long __ballot(int predicate) { return __ballot_sync(__activemask(), predicate); }
static inline int __any(int predicate) { return __any_sync(__activemask(), predicate); }
static inline int __all(int predicate) { return __all_sync(__activemask(), predicate); }
static inline unsigned __lane_id() {
    return ((threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x) % warpSize;
}

#define JOFFLOAD_SHUFFLE(name, source)                                                                            \
    template <class T>                                                                                            \
    static inline T name##_sync(unsigned mask, T value, unsigned operand, int width = warpSize) {                 \
        if (width > warpSize) joffload::fault("a shuffle is wider than a warp, which has 32 threads here");       \
        return joffload::readLane(mask, value, joffload::source(joffload::currentFibre()->lane, operand, width)); \
    }                                                                                                             \
    template <class T>                                                                                            \
    static inline T name(T value, unsigned operand, int width = warpSize) {                                       \
        return name##_sync(__activemask(), value, operand, width);                                                \
    }
JOFFLOAD_SHUFFLE(__shfl, laneByIndex)
JOFFLOAD_SHUFFLE(__shfl_up, laneBelow)
JOFFLOAD_SHUFFLE(__shfl_down, laneAbove)
JOFFLOAD_SHUFFLE(__shfl_xor, laneByXor)
#undef JOFFLOAD_SHUFFLE

template <class T>
static inline unsigned __match_any_sync(unsigned mask, T value) {
    return joffload::meet(mask, joffload::bitsOf(value), 0,
                          [](const joffload::Warp& warp, unsigned group, unsigned lane) {
                              return uint64_t(joffload::lanesWith(warp, group, warp.requests[lane].value));
                          });
}

template <class T>
static inline unsigned __match_all_sync(unsigned mask, T value, int* allSame) {
    *allSame =
        joffload::meet(mask, joffload::bitsOf(value), 0, [](const joffload::Warp& warp, unsigned group, unsigned lane) {
            return uint64_t(joffload::lanesWith(warp, group, warp.requests[lane].value) == group);
        });
    return *allSame ? mask : 0;
}

#define JOFFLOAD_REDUCE(name, T, step)                                                                     \
    static inline T name(unsigned mask, T value) {                                                         \
        return T(joffload::meet(mask, value, 0, [](const joffload::Warp& warp, unsigned group, unsigned) { \
            T a = T(warp.requests[__builtin_ctz(group)].value);                                            \
            joffload::forEachLane(group&(group - 1), [&](unsigned lane) {                                  \
                const T b = T(warp.requests[lane].value);                                                  \
                a = T(step);                                                                               \
            });                                                                                            \
            return uint64_t(a);                                                                            \
        }));                                                                                               \
    }
JOFFLOAD_REDUCE(__reduce_add_sync, unsigned, a + b)
JOFFLOAD_REDUCE(__reduce_add_sync, int, unsigned(a) + unsigned(b))
JOFFLOAD_REDUCE(__reduce_min_sync, unsigned, min(a, b))
JOFFLOAD_REDUCE(__reduce_min_sync, int, min(a, b))
JOFFLOAD_REDUCE(__reduce_max_sync, unsigned, max(a, b))
JOFFLOAD_REDUCE(__reduce_max_sync, int, max(a, b))
JOFFLOAD_REDUCE(__reduce_and_sync, unsigned, a& b)
JOFFLOAD_REDUCE(__reduce_or_sync, unsigned, a | b)
JOFFLOAD_REDUCE(__reduce_xor_sync, unsigned, a ^ b)
#undef JOFFLOAD_REDUCE
