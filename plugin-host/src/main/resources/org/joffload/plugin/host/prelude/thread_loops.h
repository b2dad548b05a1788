// The fast way to run a block: a loop over its threads for each region of the kernel between barriers.
// BlockFunction.java writes the calls.
#pragma once

namespace joffload {

// Up to here, blockIdx.x * blockDim.x + threadIdx.x stays below 2^31.
constexpr unsigned kMaxBlocksInThreadLoops = 1u << 21;

// Changes nothing, but shows the compiler that the usual unsigned index cannot wrap, so that it sees consecutive
// addresses.
JOFFLOAD_INLINE void boundIndexes() {
    blockIdx.x &= kMaxBlocksInThreadLoops - 1;
    blockDim.x = ((blockDim.x - 1) & (kMaxBlockThreads - 1)) + 1;
    rowWidth = ((rowWidth - 1) & (kMaxBlockThreads - 1)) + 1;
}

// Calls action(number of the row's first thread) for each row of the block.
template <class Action>
JOFFLOAD_INLINE void forEachRow(Action action) {
    const unsigned height = blockDim.y, depth = blockDim.z;
    int row = 0;
    for (unsigned z = 0; z < depth; z++) {
        for (unsigned y = 0; y < height; y++) {
            boundIndexes();
            threadIdx.y = y;
            threadIdx.z = z;
            action(row);
            row += int(rowWidth);
        }
    }
}

// The loop that is vectorised.
template <class Body>
JOFFLOAD_INLINE void forThreadsInRow(int row, int first, int end, Body body) {
    first &= kMaxBlockThreads - 1;
    end = ((end - 1) & (kMaxBlockThreads - 1)) + 1;
#ifdef __clang__
// Rows are short: interleaving would leave most of one to the scalar remainder.
#pragma clang loop interleave_count(1)
#else
// GCC would unroll the remainders, which takes it longer than all the rest.
#pragma GCC unroll 1
#endif
    for (int x = first; x < end; x++) {
        threadIdx.x = x;
        body(row + x);
    }
}

// Where the active threads of a row lie.
struct Active {
    int first, end;
    bool hasNoGaps;
};

template <class Test>
JOFFLOAD_INLINE Active findActive(int row, Test isActive) {
    int count = 0;
    forThreadsInRow(row, 0, rowWidth, [&](int thread) { count += isActive(thread) ? 1 : 0; });
    if (count == 0 || count == int(rowWidth)) return {0, count, true};
    int fromEnd = 0, end = 0;
    forThreadsInRow(row, 0, rowWidth, [&](int thread) {
        // Masks instead of branches, so that this loop is vectorised too.
        const int mask = -int(isActive(thread)), x = thread - row;
        fromEnd = max(fromEnd, mask & (kMaxBlockThreads - x));
        end = max(end, mask & (x + 1));
    });
    const int first = kMaxBlockThreads - fromEnd;
    return {first, end, count == end - first};
}

// Returns the first thread from x on that is active, or inactive, or else the end.
template <class Test>
JOFFLOAD_INLINE int seek(int row, int x, int end, Test isActive, bool wanted) {
#pragma GCC unroll 1
    for (; x < end; x++) {
        threadIdx.x = x;
        if (isActive(row + x) == wanted) break;
    }
    return x;
}

template <class Body>
JOFFLOAD_INLINE void forEachThread(Body body) {
    forEachRow([&](int row) { forThreadsInRow(row, 0, rowWidth, body); });
}

// Runs the body on each run of neighbouring active threads; mostly there is one. The loop then has no `if (i < n)` in
// it, which compilers often fail to turn into masks.
template <class Test, class Body>
JOFFLOAD_INLINE void forEachThread(Test isActive, Body body) {
    forEachRow([&](int row) {
        const Active active = findActive(row, isActive);
        for (int first = active.first, end = active.end; first < active.end; first = end) {
            if (__builtin_expect(!active.hasNoGaps, false)) {
                first = seek(row, first, active.end, isActive, true);
                if (first == active.end) break;
                end = seek(row, first + 1, active.end, isActive, false);
            }
            forThreadsInRow(row, first, end, body);
        }
    });
}

// The same, for a guard that can shorten a run until it holds for all of the run or for none: see guards.h.
template <class Shorten, class Test, class Body>
JOFFLOAD_INLINE void forEachThread(Shorten shorten, Test isActive, Body body) {
    forEachRow([&](int row) {
        for (Run run = {0, 0}; run.end < int(rowWidth);) {
            run = {run.end, int(rowWidth)};
            shorten(run);
            threadIdx.x = run.first;
            if (isActive(row + run.first)) forThreadsInRow(row, run.first, run.end, body);
        }
    });
}

template <class Test>
JOFFLOAD_INLINE bool anyThread(Test isActive) {
    bool any = false;
    forEachRow([&](int row) { any = any || seek(row, 0, rowWidth, isActive, true) < int(rowWidth); });
    return any;
}

// See SignedIndex.java.
template <class Start, class Sum>
JOFFLOAD_INLINE int signedIndex(Start start, Sum asWritten) {
    if constexpr (std::is_same<Sum, unsigned>::value) return int(start) + int(threadIdx.x);
    return asWritten;
}

// An index that has passed 2^31 within its row has come out below this.
template <class T>
constexpr T kJustWrapped = T(T(1) << (8 * sizeof(T) - 1)) + kMaxBlockThreads;

template <class Index>
JOFFLOAD_INLINE bool wrapsInARow(Index index) {
    bool wraps = false;
    forEachRow([&](int) {
        threadIdx.x = rowWidth - 1;
        wraps |= int(index()) < kJustWrapped<int>;
    });
    return wraps;
}

// Runs the block, or the blocks that were to run as one, without the rewriting.
__attribute__((noinline, cold)) static void runAsWritten(Thunk runBlock) {
    const unsigned first = blockIdx.x, count = rowWidth / blockDim.x;
    rowWidth = blockDim.x;
    for (unsigned block = first; block < first + count; block++) {
        blockIdx.x = block;
        runBlock(running.launch->arguments);
    }
}

// How far the counters of some threads can move until one overflows. `i += blockDim.x` may well wrap an int.
template <class T>
struct Room {
    T low = 0, high = 0;

    __attribute__((always_inline)) void add(T first) {
        low = first < low ? first : low;
        high = first > high ? first : high;
    }

    __attribute__((always_inline)) bool holds(T offset) const {
        if constexpr (std::is_unsigned_v<T> || sizeof(T) < sizeof(int)) {
            return true;
        } else {
            T sum;
            return __builtin_expect(low >= kJustWrapped<T> && !__builtin_add_overflow(low, offset, &sum) &&
                                        !__builtin_add_overflow(high, offset, &sum),
                                    true);
        }
    }
};

// A loop's counter, from its first value and how far it has come, while its Room holds.
template <class T>
JOFFLOAD_INLINE T offsetIndex(T first, T offset) {
    static_assert(std::is_integral<T>::value);
    return first + offset;
}

template <class T>
JOFFLOAD_INLINE T wrappingSum(T a, T b) {
    return T(std::make_unsigned_t<T>(a) + std::make_unsigned_t<T>(b));
}

// A thread's copy of a parameter. Deduction drops __restrict__, which would not hold across the copies.
template <class T>
T copyOf(T);
template <class T, class Copy = decltype(copyOf(std::declval<T&>()))>
using OwnCopy = std::conditional_t<std::is_const_v<T>, const Copy, Copy>;

// Compilers call a class with a reference trivial too, and so a lambda.
template <class T>
constexpr bool kIsBytes = std::is_trivial_v<T> && std::is_default_constructible_v<std::remove_const_t<T>>;

template <class T>
constexpr bool kCanKeep = kIsBytes<T> && !std::is_volatile_v<T> && sizeof(T) <= 4096;

// A local variable that lives across a barrier.
template <class T>
struct PerThread {
    static_assert(kCanKeep<T>);

    alignas(64) std::remove_const_t<T> values[kMaxBlockThreads];

    T& operator[](int thread) { return values[thread]; }

    T& put(int thread, const T& value) {
        if constexpr (std::is_scalar<T>::value) {
            values[thread] = value;
        } else {
            memcpy(&values[thread], &value, sizeof(T));
        }
        return values[thread];
    }
};

}  // namespace joffload
