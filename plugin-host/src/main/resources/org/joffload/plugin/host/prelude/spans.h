// Which threads of a row pass a guard, worked out from its comparisons. RowSpan.java writes the calls.
#pragma once

namespace joffload {

// The threads from first up to end. If they are not neighbours, or an index wraps, it is not known.
struct Span {
    int first, end;
    bool isKnown;
};

JOFFLOAD_INLINE Span spanIf(bool condition) { return {0, condition ? int(blockDim.x) : 0, true}; }

JOFFLOAD_INLINE bool isEmpty(Span span) { return span.first >= span.end; }

JOFFLOAD_INLINE Span operator&(Span a, Span b) {
    return {max(a.first, b.first), min(a.end, b.end), a.isKnown && b.isKnown};
}

JOFFLOAD_INLINE Span operator|(Span a, Span b) {
    const bool areKnown = a.isKnown && b.isKnown;
    if (isEmpty(a)) return {b.first, b.end, areKnown};
    if (isEmpty(b)) return {a.first, a.end, areKnown};
    return {min(a.first, b.first), max(a.end, b.end), areKnown && a.first <= b.end && b.first <= a.end};
}

JOFFLOAD_INLINE Span operator~(Span span) {
    const int width = blockDim.x;
    if (isEmpty(span)) return {0, width, span.isKnown};
    if (span.first == 0) return {span.end, width, span.isKnown};
    return {0, span.first, span.isKnown && span.end == width};
}

// Where a limit falls among the indexes of a row, which go up by one.
struct Cut {
    int below, upTo;
    bool isKnown;

    Span less() const { return {0, below, isKnown}; }
    Span atMost() const { return {0, upTo, isKnown}; }
    Span equal() const { return {below, upTo, isKnown}; }
    Span atLeast() const { return {below, int(blockDim.x), isKnown}; }
    Span greater() const { return {upTo, int(blockDim.x), isKnown}; }
    Span unequal() const { return ~equal(); }
};

// The two sides of a comparison, in the type in which they are compared.
template <class T>
struct Sides {
    T index, limit;
};

// The index has passed through the types that are given. One that is not an integer might have rounded it.
template <class... Passed, class Index, class Limit>
JOFFLOAD_INLINE auto sidesOf(Index index, Limit limit) {
    if constexpr ((std::is_integral<std::decay_t<Passed>>::value && ... && std::is_integral<Index>::value) &&
                  std::is_integral<Limit>::value) {
        using Common = decltype(index + limit);
        if constexpr (sizeof(Common) <= sizeof(long)) return Sides<Common>{Common(index), Common(limit)};
    }
}

template <class Evaluate>
JOFFLOAD_INLINE Cut cut(Evaluate sides) {
    if constexpr (std::is_void<decltype(sides())>::value) {
        return {0, 0, false};
    } else {
        using Distance = std::make_unsigned_t<decltype(sides().index)>;
        const unsigned last = blockDim.x - 1;
        threadIdx.x = last;
        const auto high = sides().index;
        threadIdx.x = 0;
        const auto [low, limit] = sides();
        const bool isKnown = low <= high && Distance(high) - Distance(low) == last;
        if (limit < low) return {0, 0, isKnown};
        const Distance distance = Distance(limit) - Distance(low);
        return {int(min(distance, Distance(last + 1))), int(min(distance, Distance(last))) + 1, isKnown};
    }
}

}  // namespace joffload
