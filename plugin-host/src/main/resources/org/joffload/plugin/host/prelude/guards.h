// How far along a row of threads a guard keeps its value, worked out from its comparisons. Guards.java writes the
// calls.
#pragma once

namespace joffload {

// Neighbouring threads of a row.
struct Run {
    int first, end;
};

// Where a comparison changes, as its index goes up past its limit.
enum Change { kAt, kAfter, kAtAndAfter };

// The two sides of a comparison, in the type in which they are compared.
template <class T>
struct Sides {
    T index, limit;
};

// The index has passed through the types that are given. One that is not an integer might have rounded it.
template <class... Passed, class Index, class Limit>
JOFFLOAD_INLINE auto sidesOf(Index index, Limit limit) {
    if constexpr ((std::is_integral<std::decay_t<Passed>>::value && ... && std::is_integral<Index>::value) &&
                  (std::is_integral<Limit>::value ||
                   (std::is_enum<Limit>::value && std::is_convertible<Limit, long>::value))) {
        using Common = decltype(index + limit);
        if constexpr (sizeof(Common) <= sizeof(long)) return Sides<Common>{Common(index), Common(limit)};
    }
}

// Ends the run where the comparison may change. The index goes up by one from thread to thread, unless it wraps.
template <Change Where, class Evaluate>
JOFFLOAD_INLINE void shorten(Run& run, Evaluate sides) {
    if constexpr (std::is_void<decltype(sides())>::value) {
        run.end = run.first + 1;
    } else {
        using Distance = std::make_unsigned_t<decltype(sides().index)>;
        // Threads beyond the run may not get this far in the condition, and for them the index may overflow.
        const Distance last = run.end - 1 - run.first;
        threadIdx.x = run.end - 1;
        const auto high = sides().index;
        threadIdx.x = run.first;
        const auto [low, limit] = sides();
        const Distance toLimit = Distance(limit) - Distance(low);
        if (high < low || Distance(high) - Distance(low) != last) {
            run.end = run.first + 1;
        } else if (low <= limit && toLimit <= last && (Where != kAt || toLimit > 0)) {
            run.end = min(run.end, run.first + int(toLimit) + (Where == kAfter || toLimit == 0 ? 1 : 0));
        }
    }
}

}  // namespace joffload
