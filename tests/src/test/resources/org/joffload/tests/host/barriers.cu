// Kernels in forms that the rewriting into thread loops must either get right or leave alone.
#include "both_ways.h"

struct Pair {
    int a, b;
};
__device__ void bump(int& value) { value += 3; }
__device__ int* addressOf(int& value) { return &value; }
__device__ int ticket;
const int shadowed = 11;

KERNEL(keptVariables) {
    BEGIN
    __shared__ int s[64];
    int t = FLAT, i = blockIdx.x * THREADS + t;
    int sum = in[i], *slot = &s[t], history[2] = {in[i], 1};
    Pair pair{sum, t};
    for (int round = 0; round < 2; round++) {
        *slot = sum;
        __syncthreads();
        sum += s[(t + 1) % THREADS] + history[round];
        history[1 - round] = sum;
        __syncthreads();
    }
    out[i] = sum + pair.a * pair.b;
}

KERNEL(earlyReturns) {
    BEGIN
    __shared__ int s[64];
    int t = FLAT, i = blockIdx.x * THREADS + t;
    s[t] = in[i];
    if (in[i] % 5 == 0) return;
    for (int round = 0;; round++) {
        __syncthreads();
        out[i] += s[(t + round) % THREADS];
        if (round >= in[i] % 4) return;
    }
}

KERNEL(guardBeforeBarrier) {
    BEGIN
    __shared__ int s[64];
    int t = FLAT, i = blockIdx.x * THREADS + t;
    if (i >= n || t % 3 == 1) return;
    s[t] = in[i];
    __syncthreads();
    if (t % 2 == 0)
        out[i] = s[0];
    else
        out[i] = -s[t];
}

KERNEL(divisionBehindGuard) {
    BEGIN
    int i = blockIdx.x * THREADS + FLAT;
    out[i] = 1;
    if (i >= zero) return;
    int quotient = n / zero;
    __syncthreads();
    for (int round = 0; round < n / zero; round++) __syncthreads();
    out[i] = quotient;
}

KERNEL(changedBehindOurBack) {
    BEGIN
    int i = blockIdx.x * THREADS + FLAT;
    int byReference = threadIdx.x, byPointer = blockIdx.x, escaped = 2, inParentheses = 1;
    int *pointer = &byPointer, *returned = addressOf(escaped);
    bump(byReference);
    (inParentheses)++;
    __syncthreads();
    *pointer += in[i];
    __syncthreads();
    out[i] = byReference + byPointer + *returned + inParentheses;
}

KERNEL(changedParameters) {
    BEGIN
    out += blockIdx.x * THREADS + FLAT;
    n -= threadIdx.x;
    __syncthreads();
    *out++ = n + *in;
}

KERNEL(changedParametersWithoutBarrier) {
    BEGIN
    int i = blockIdx.x * THREADS + FLAT, total = 1;
    if (i < n) {
        in += i;
        while (n-- % 4) total += *in;
        out[i] = total;
    }
}

KERNEL(readsThatMustNotMove) {
    BEGIN
    __shared__ int flag;
    int t = FLAT, i = blockIdx.x * THREADS + t;
    if (t == 0) flag = 1;
    __syncthreads();
    int before = flag, viaCast = (int)*out * 0 + (int)*(out + i);
    __syncthreads();
    if (t == 0) flag = 2;
    out[i] = 9;
    __syncthreads();
    out[i] = before + 10 * flag + 100 * viaCast;
}

KERNEL(callsThatMustNotRepeat) {
    BEGIN
    int i = blockIdx.x * THREADS + FLAT;
    int mine = atomicAdd(&out[i], 5);
    __syncthreads();
    out[i] += mine;
}

KERNEL(uniformBranches) {
    BEGIN
    __shared__ int s[64];
    const int t = FLAT, i = blockIdx.x * THREADS + t;
    typedef long Wide;
    if (blockIdx.x % 2 == 0) {
        s[t] = in[i];
        __syncthreads();
    } else {
        s[t] = -1;
        __syncthreads();
        Wide extra = s[0];
        __syncthreads();
        s[t] += extra;
        __syncthreads();
    }
    out[i] = s[THREADS - 1 - t];
}

KERNEL(lock) {
    BEGIN
    int i = blockIdx.x * THREADS + FLAT;
    while (atomicCAS(&ticket, 0, 1) != 0) {
    }
    int step = 2;
    if (i < n) out[0] += step;
    atomicExch(&ticket, 0);
}

KERNEL(strideLoops) {
    BEGIN
    __shared__ int s[100];
    const int t = FLAT, threads = THREADS;
    for (int k = t; k < 100; k += threads) s[k] = k * in[blockIdx.x];
    __syncthreads();
    if (t % 4 == 3) return;
    // A thread that fails the condition once is out, although it would pass in a later round.
    for (unsigned k = t; k < 100 && k % 7 != 5; k += 3) out[blockIdx.x * threads + t] += s[k];
}

KERNEL(strideLoopWithState) {
    BEGIN
    int rounds = 0;
    for (size_t i = blockIdx.x * THREADS + FLAT; i < 3 * n; i += gridDim.x * THREADS) atomicAdd(&out[i % n], ++rounds);
}

struct Holder {
    int* pointer;
    Holder() = default;
    __device__ Holder(int& value) : pointer(&value) {}
};
struct Table {
    int cells[2];
    template <int Scale>
    __device__ int thread() const {
        return Scale * FLAT;
    }
};
__constant__ Table table;
__device__ int which(int&) { return 1; }
__device__ int which(const int&) { return 2; }

KERNEL(operatorsAsWords) {
    BEGIN
    int* mine = out + blockIdx.x * THREADS + FLAT;
    *mine = 1;
    int isZero = not * mine, both = 1 and * mine;
    __syncthreads();
    *mine = 0;
    __syncthreads();
    *mine = 10 * isZero + both;
}

template <class T>
__device__ void exchange(T& a, T& b) {
    T was = a;
    a = b;
    b = was;
}

KERNEL(referencesTakenUnseen) {
    BEGIN
    int i = blockIdx.x * THREADS + FLAT, constructed = in[i], converted = in[i] + 1, braced = 5, chosen = 3;
    int first = threadIdx.x, second = 1;
    Holder a(constructed), b = converted, c{braced};
    exchange(first, second);
    __syncthreads();
    *c.pointer += i;
    __syncthreads();
    auto choose = [](auto& value) { return which(value); };
    out[i] = *a.pointer + *b.pointer + braced + choose(chosen) + 7 * first + second;
}

KERNEL(codeThatLooksLikeAValue) {
    BEGIN
    int called = table.thread<3>();
    out[blockIdx.x * THREADS + FLAT] = called;
}

KERNEL(deducedTypes) {
    BEGIN
    const auto i = blockIdx.x * THREADS + FLAT;
    int scale = in[0];
    auto value = in[i] * 0.5 * scale;
    const auto* place = &in[i];
    constexpr int kept = 4;
    const int half = shadowed / 5;
    int values[half + kept] = {scale};
    __syncthreads();
    out[i] = 2 * value + *place + values[0];
}

// These are left alone.

KERNEL(asWrittenShadowing) {
    BEGIN
    int i = blockIdx.x * THREADS + FLAT, early = shadowed + threadIdx.x;
    __syncthreads();
    const int shadowed = 500;
    __syncthreads();
    out[i] = early + shadowed;
}

KERNEL(asWrittenLoopOnSharedData) {
    BEGIN
    __shared__ int left;
    int t = FLAT, i = blockIdx.x * THREADS + t;
    if (t == 0) left = 3;
    __syncthreads();
    while (left > 0) {
        out[i] += left;
        __syncthreads();
        if (t == 0) left--;
        __syncthreads();
    }
}

KERNEL(asWrittenBreakAndReference) {
    BEGIN
    int& mine = out[blockIdx.x * THREADS + FLAT];
    for (int round = 0; round < 9; round++) {
        __syncthreads();
        if (round == 4) break;
        mine += round;
    }
}
