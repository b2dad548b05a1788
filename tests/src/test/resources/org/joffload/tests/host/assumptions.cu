// Kernels that look like what the rewriting speeds up, and mean something else.
#include "both_ways.h"
#define AT (blockIdx.x * THREADS + FLAT)

namespace own {
__device__ int max(const int* pair) { return *pair + 1; }
struct size_t {
    int value;
    __device__ size_t(int from) : value(from + threadIdx.x) {}
    __device__ operator int() const { return value; }
};
}  // namespace own

using own::max;

struct Lane {
    __device__ operator int() const { return threadIdx.x; }
};
struct Place {
    Lane lane;
};
constexpr Place place{};
constexpr Lane ownLane{};

enum Step { kOne = 1 };
__device__ int operator*(Step, int by) { return by * threadIdx.x; }
__device__ int operator""_lanes(unsigned long long count) { return count + threadIdx.x; }

struct Ring {
    __device__ int operator[](unsigned long index) const { return index % 1000; }
};

struct Told {
    int value;
    __device__ int get() { return 1; }
    __device__ int get() const { return 2; }
};

__device__ int ilogb(int value) {
    for (int i = 0; i < 2; i++) value += 100;
    return value;
}

__device__ int advance(int* x) {
    for (int i = 0; i < 2; i++) *x += 1;
    return 1;
}

KERNEL(aFunctionNamedMaxReadsMemory) {
    BEGIN
    int* own = out + AT;
    int before = max(own);
    *own = 50;
    __syncthreads();
    *own += before;
}

KERNEL(aMemberConvertsToTheThreadsIndex) {
    BEGIN
    int lane = place.lane, again = ownLane;
    out[AT] = lane + again;
}

KERNEL(aCastRunsAConstructor) {
    BEGIN
    typedef own::size_t Made;
    int made = (Made)n, again = static_cast<Made>(n);
    out[AT] = made + again;
}

KERNEL(aLocalTypeHasANumbersName) {
    BEGIN
    typedef own::size_t ulong;
    int made = ulong(n);
    out[AT] = made;
}

KERNEL(anEnumHasAnOperator) {
    BEGIN
    int scaled = kOne * n;
    out[AT] = scaled;
}

KERNEL(aLiteralRunsCode) {
    BEGIN
    int lanes = 3_lanes;
    out[AT] = lanes;
}

KERNEL(aWordIsAnOperatorBeforeADereference) {
    BEGIN
    int* own = out + AT;
    bool isClear = not * own;
    *own = 7;
    __syncthreads();
    *own += isClear;
}

KERNEL(aVariableIsNamedThreadIdx) {
    BEGIN
    const uint3 threadIdx = {::threadIdx.x * 5 % ::blockDim.x, 0, 0};
    if (threadIdx.x < 3)
        out[blockIdx.x * THREADS + (::threadIdx.z * blockDim.y + ::threadIdx.y) * blockDim.x + ::threadIdx.x] = 1;
}

constexpr int kNone = 0;
KERNEL(aConstantDivisorIsZeroWhereNoThreadDivides) {
    BEGIN
    if (zero > 0) {
        int share = n / kNone;
        out[AT] = share;
    }
}

KERNEL(aCounterMovesByAFraction) {
    BEGIN
    int rounds = 0;
    for (int k = threadIdx.x; k >= 0; k -= 1.5f) rounds++;
    out[AT] = rounds;
}

KERNEL(aStrideIsAFraction) {
    BEGIN
    for (int k = threadIdx.x - 20; k < 9; k += 2.5f) out[AT] += k;
}

KERNEL(anIndexPassesTheLargestInt) {
    BEGIN
    int id = 2147483600u + zero + blockIdx.x * blockDim.x + threadIdx.x;
    out[AT] = long(id) >> 20;
}

KERNEL(anIndexPassesTheLargestIntAfterABarrier) {
    BEGIN
    out[AT] += 1;
    __syncthreads();
    int id = 2147483600u + zero + blockIdx.x * blockDim.x + threadIdx.x;
    out[AT] += long(id) >> 20;
}

KERNEL(aStrideWrapsItsCounter) {
    BEGIN
    for (int i = 2147483000u + blockIdx.x * blockDim.x + threadIdx.x; i > zero || i < -2147483300;
         i += 3 * blockDim.x) {
        out[AT] += long(i) >> 24;
    }
}

KERNEL(theLanesCounterWraps) {
    BEGIN
    long sum = 0;
    int rounds = 0, last = 30 + in[AT] % 20;
    for (int i = threadIdx.x + 2147483500u; rounds < 40; i += 7u + zero) {
        sum += i;
        if (++rounds == last) return;
    }
    out[AT] = sum >> 26;
}

KERNEL(theLanesCounterTravelsFurtherThanAnIntHolds) {
    BEGIN
    long sum = 0;
    int i;
    for (i = int(threadIdx.x) - 2147483000; i < 2000000000; i += 100000000 + zero) sum += i;
    out[AT] = (sum >> 20) + i;
}

KERNEL(aWrappedIndexGoesToAnOperator) {
    BEGIN
    Ring ring;
    unsigned head = zero - 2;
    out[AT] = ring[head + threadIdx.x];
}

KERNEL(aGuardOverflowsOnlyForThreadsThatSkipIt) {
    BEGIN
    int t = threadIdx.x;
    if (t < 6 && t + 2147483640 < 2147483643 + zero) out[AT] = 1;
}

KERNEL(aSignedProductWraps) {
    BEGIN
    int t = threadIdx.x;
    out[AT] = t * 1103515245;
}

KERNEL(theRightSideOfAnAssignmentComesFirst) {
    BEGIN
    int x = 5, pair[2] = {};
    pair[advance(&x)] = x;
    out[AT] = pair[1];
}

KERNEL(theLeftSideOfAShiftComesFirst) {
    BEGIN
    int x = 5;
    int* p = &x;
    out[AT] = x << advance(p);
}

KERNEL(anArrayComesBeforeItsSubscript) {
    BEGIN
    int rows[4][2] = {{1, 2}, {3, 4}, {5, 6}, {7, 8}}, x = 0;
    int* p = &x;
    out[AT] = rows[x][advance(p)];
}

KERNEL(aCallGoesToTheLibrarysOverload) {
    BEGIN
    out[AT] = ilogb(1024.0);
}

KERNEL(aConstObjectStaysConstInLanes) {
    BEGIN
    const Told told = {in[AT]};
    int sum = 0;
    for (int i = 0; i < 3; i++) sum += told.get();
    out[AT] = sum;
}

KERNEL(aReferenceIsBoundThroughAChoice) {
    BEGIN
    int a = in[AT], b = 1;
    int* chosen;
    {
        int& either{a % 2 ? a : b};
        chosen = &either;
    }
    for (int i = 0; i < 3; i++) *chosen += a + b;
    out[AT] = a + 3 * b;
}
