// Kernels with loops, helpers and indexes in forms that the rewriting must either get right or leave alone.
#include "both_ways.h"

const int limit = 3;
__device__ int ticket, served;

struct Complex {
    int re, im;
    __device__ Complex(int re, int im) : re(re), im(im) {}
    __device__ Complex square() const { return Complex((re * re - im * im) % 97, 2 * re * im % 89); }
};

__device__ int place() { return blockIdx.x * THREADS + FLAT; }
__device__ int steps(int value, int most) {
    for (int i = 0; i < most; i++) {
        for (int j = 0; j < 2; j++) {
            if (value == 1) return 2 * i + j;
            value = value % 2 ? 3 * value + 1 : value / 2;
        }
    }
    return -1;
}
__device__ void addUp(int& sum, const int* __restrict__ values, short count) {
    while (count > 0) sum += values[--count] % 7;
}
__device__ int upToLimit(int sum) {
    for (int i = 0; i < limit; i++) sum += steps(sum + i, 2);
    return sum;
}
__device__ int blockSum(int value, int parts[]) {
    int t = FLAT;
    parts[t] = value;
    for (int step = 1; step < THREADS; step *= 2) {
        __syncthreads();
        if (t % (2 * step) == 0 && t + step < THREADS) parts[t] += parts[t + step];
    }
    __syncthreads();
    return parts[0];
}
__device__ int exchange(int value) {
    __shared__ int last[64];
    int before = value < 0 ? last[THREADS - 1 - FLAT] : 0;
    __syncthreads();
    last[FLAT] = value;
    __syncthreads();
    return before;
}
__device__ void lock() {
    int mine = atomicAdd(&ticket, 1);
    while (atomicAdd(&served, 0) != mine) {
    }
}

KERNEL(helpersWithLoops) {
    BEGIN
    int i = place(), sum = 0;
    if (i >= n) return;
    out[i] = 1 + steps(in[i], 9);
    addUp(sum, in, 65536 + n % 3);
    if (sum % 2) out[i] += upToLimit(in[i]);
}

KERNEL(callsThatMustStay) {
    BEGIN
    int i = place(), limit = 1;
    out[i] = zero && steps(1 / zero, 3);
    out[i] += upToLimit(in[i]) + limit;
}

KERNEL(helperWithBarriers) {
    BEGIN
    __shared__ int parts[64];
    int i = place();
    int total = blockSum(in[i], parts);
    out[i] = total - in[i];
}

KERNEL(helperThatRemembers) {
    BEGIN
    int i = place();
    exchange(in[i]);
    out[i] = exchange(-1);
}

KERNEL(lockAroundLoop) {
    BEGIN
    int i = blockIdx.x * THREADS + FLAT, sum = 0;
    lock();
    for (int j = 0; j < n % 5; j++) sum += j + in[i];
    atomicAdd(&served, 1);
    out[i] = sum;
}

KERNEL(objectsInLanes) {
    BEGIN
    int i = blockIdx.x * THREADS + FLAT;
    Complex z(in[i], 1);
    int history[2] = {1, 2}, *newest = history + 1, round;
    for (round = 0; round < 9 && z.re % 5 != 0; round++) z = z.square();
    *newest += z.im;
    out[i] = round + 10 * history[1];
}

KERNEL(divisionInLoopThatNoneEnters) {
    BEGIN
    int i = blockIdx.x * THREADS + FLAT, sum = in[i];
    if (sum < 0) {
        for (int j = 0; j < n / zero; j++) sum += j / zero;
    }
    for (int j = 0; j < 4; j++) {
        if (in[i] % 4 != j) sum += 100 / (in[i] % 4 - j);
    }
    out[i] = sum;
}

KERNEL(vectorAcrossBarriers) {
    BEGIN
    __shared__ int s[64];
    int t = FLAT, i = blockIdx.x * THREADS + t;
    int2 sums = {in[i], 0};
    int seen = 1, *throughPointer = &seen;
    for (int round = 0; round < 2; round++) {
        s[t] = sums.x;
        __syncthreads();
        for (int j = 0; j < THREADS; j++) sums.y += s[j] ^ sums.x, seen += j, *throughPointer ^= 1;
        __syncthreads();
    }
    out[i] = sums.y + seen;
}

KERNEL(valuesFromBeforeAnUpdate) {
    BEGIN
    int t = FLAT, i = blockIdx.x * THREADS + t;
    int width = 20, k;
    int early = t + width;
    if (t >= 2 * width) return;
    for (k = 0; k < 3; k++) {
        int before = t + width;
        __syncthreads();
        width /= 2;
        out[i] += before * width;
    }
    out[i] += early + k;
}

KERNEL(sharedAtomics) {
    BEGIN
    __shared__ int counts[4];
    __shared__ unsigned most;
    int i = blockIdx.x * THREADS + FLAT;
    if (FLAT == 0) counts[0] = counts[1] = counts[2] = counts[3] = most = 0;
    __syncthreads();
    atomicAdd(&counts[in[i] % 2], 3), atomicSub(counts + 2, 1), atomicXor(&counts[3], in[i]), atomicMax(&most, in[i]);
    __syncthreads();
    out[i] = counts[0] + 2 * counts[1] + 3 * counts[2] + 5 * counts[3] + most;
}

KERNEL(unsignedIndexesThatWrap) {
    BEGIN
    unsigned i = blockIdx.x * THREADS + FLAT;
    out[i] = i > 1 ? in[i - 2] : -1;
    if (i - 1 < 5) out[i] += in[i - 1];
}

KERNEL(addressOfAChoice) {
    BEGIN
    int i = blockIdx.x * THREADS + FLAT;
    int even = in[i], odd = in[i];
    int* chosen = &(in[i] % 2 == 0 ? even : odd);
    for (int k = 0; k < 4; k++) *chosen += k, even *= 2, odd *= 3;
    out[i] = even - odd;
}

KERNEL(searches) {
    BEGIN
    int i = blockIdx.x * THREADS + FLAT;
    int low = 0, high = n, found = -1;
    while (low <= high) {
        int middle = (low + high) / 2;
        if (in[middle] % 16 == in[i] % 16) {
            found = middle;
            break;
        } else if (in[middle] < in[i]) {
            low = middle + 1;
        } else {
            high = middle - 1;
        }
    }
    // A lane that has left holds an index far outside the array, and must not read with it.
    int node = i, depth = 0;
    while (node >= 0) {
        depth += in[node];
        if (node < 3) {
            node = -2000000000;
        } else {
            node = (node >> 1) - (in[node] & 1);
        }
    }
    out[i] = found + 7 * low + 31 * depth;
}

KERNEL(waitsForAnEarlierThread) {
    BEGIN
    int first = blockIdx.x * THREADS, t = FLAT;
    int depth = t == 0;
    while (depth == 0) {
        __threadfence();
        if (out[first + (t - 1) / 2] > 0) depth = out[first + (t - 1) / 2] + 1;
    }
    out[first + t] = depth;
}
