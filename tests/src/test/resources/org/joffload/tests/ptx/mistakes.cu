// Each kernel has a mistake if `wrong` is 1, and none if it is 0. It runs as 2 blocks of 64, with 128 ints of data and
// 256 bytes of dynamic shared memory.
#define KERNEL(name) extern "C" __global__ void name(int wrong, int* data)
#define T threadIdx.x

__constant__ int table[64];
extern __shared__ int dynamic[];

KERNEL(readsPastAnArray) { data[T] = data[64 + T + wrong]; }
KERNEL(writesBeforeAnArray) { data[int(T) - wrong] = 1; }
KERNEL(writesFarPastAnArray) { data[wrong * 1000000] = 1; }
KERNEL(addsPastAnArray) { atomicAdd(&data[127 + wrong], 1); }
KERNEL(followsNull) { *(wrong ? (int*)(size_t)data[0] : data) = 0; }
KERNEL(readsPastAConstant) { data[T] = table[T + wrong]; }
KERNEL(misalignsAVector) { *(int4*)(data + 4 + wrong) = make_int4(1, 2, 3, 4); }

KERNEL(overrunsIntoItsNeighbour) {
    __shared__ int first[64], second[64];
    first[T + wrong] = second[T] = T;
    __syncthreads();
    data[T] = first[63 - T] + second[63 - T];
}

KERNEL(overrunsDynamicMemory) { dynamic[T + wrong] = T; }

KERNEL(overrunsALocalArray) {
    int own[8];
    for (int i = 0; i < 8; i++) own[i] = data[i] + i;
    data[64 + T] = own[T % 8 + wrong];
}

KERNEL(readsWhatNothingWrote) {
    __shared__ int tile[64];
    if (T < 64 - wrong) tile[T] = T;
    __syncthreads();
    data[T] = tile[63 - T];
}

KERNEL(storesAMissingHaloInAVector) {
    __shared__ int tile[65];
    tile[T] = T;
    if (T == 0 && !wrong) tile[64] = 0;
    __syncthreads();
    ((int2*)data)[T] = make_int2(tile[T + 1] - tile[T], 255);
}

KERNEL(readsWhatAnEarlierBlockWrote) {
    if (blockIdx.x == 0 || !wrong) dynamic[T] = T;
    __syncthreads();
    data[T] = dynamic[63 - T];
}

KERNEL(readsAByteBesideAWrittenOne) {
    char* bytes = (char*)dynamic;
    bytes[4 * T] = 1;
    __syncthreads();
    data[T] = bytes[4 * (63 - T) + wrong];
}

// In these, every thread holds an unwritten value. It is only a mistake to use it.
__device__ int unwritten() { return ((volatile int*)dynamic)[T]; }

KERNEL(selectsWhatNothingWrote) {
    int value = 3 * unwritten();
    data[T] = T < wrong ? value : 7;
}

KERNEL(branchesOnWhatNothingWrote) {
    if ((unwritten() > 0) & (T < wrong)) atomicAdd(data, 1);
}

KERNEL(indexesByWhatNothingWrote) {
    int index = unwritten() & 63;
    if (T < wrong) data[index] = 1;
}

KERNEL(shufflesWhatNothingWrote) {
    if (T % 32 == 0) dynamic[T] = 1;
    data[T] = __shfl_sync(~0u, unwritten(), wrong);
}

KERNEL(shufflesFromALaneThatIsAbsent) {
    if (T % 32 >= 16) return;
    int next = __shfl_down_sync(0xFFFF, T, 1);
    if (T % 32 < 15 + wrong) data[T] = next;
}

KERNEL(addsToWhatNothingWrote) {
    if (T == 0 && !wrong) dynamic[0] = 0;
    __syncthreads();
    atomicAdd(dynamic, 1);
}

KERNEL(readsANeighbourTooSoon) {
    dynamic[T] = T;
    if (!wrong) __syncthreads();
    data[T] = dynamic[T % 32];
}

KERNEL(countsOnAWarpRunningInStep) {
    dynamic[T] = T;
    if (!wrong) __syncwarp();
    data[T] = dynamic[T ^ 1];
}

KERNEL(synchronisesOnlyItsWarp) {
    dynamic[T] = T;
    wrong ? __syncwarp() : __syncthreads();
    data[T] = dynamic[T % 32];
}

KERNEL(lacksATilesSecondBarrier) {
    int sum = 0;
    for (int tile = 0; tile < 3; tile++) {
        dynamic[T] = T + tile;
        __syncthreads();
        sum += dynamic[63 - T];
        if (!wrong) __syncthreads();
    }
    data[T] = sum;
}

KERNEL(overwritesWhatAnotherWarpRead) {
    if (T == 0) dynamic[0] = 1;
    __syncthreads();
    data[T] = dynamic[0];
    wrong ? __syncwarp() : __syncthreads();
    if (T == 63) dynamic[0] = 2;
}

KERNEL(writesDifferentValues) { dynamic[0] = 7 + T * wrong; }

KERNEL(mixesAnAtomicWithAPlainAccess) {
    if (T == 0) dynamic[0] = 0;
    __syncthreads();
    atomicAdd(dynamic, 1);
    if (!wrong) __syncthreads();
    if (T == 63) data[0] = dynamic[0];
}

KERNEL(locksWithoutAFence) {
    if (T < 2) dynamic[T] = 0;
    __syncthreads();
    while (atomicCAS(&dynamic[0], 0, 1) != 0) {
    }
    __threadfence_block();
    dynamic[1]++;
    if (!wrong) __threadfence_block();
    atomicExch(&dynamic[0], 0);
}

KERNEL(goesRoundABarrier) {
    if (T < 64 - wrong) __syncthreads();
    data[T] = T;
}

KERNEL(returnsBeforeABarrier) {
    if (wrong && T >= 32) return;
    __syncthreads();
    data[T] = T;
}

KERNEL(loopsUnevenlyOverABarrier) {
    for (int round = 0; round < 2 + wrong * (T % 2); round++) {
        data[T]++;
        __syncthreads();
    }
}

KERNEL(meetsAtDifferentBarriers) {
    if (T < 64 - 32 * wrong) {
        data[T] = __syncthreads_count(T);
    } else {
        data[T] = __syncthreads_or(T);
    }
}

KERNEL(waitsForTooManyThreads) { asm volatile("bar.sync 1, %0;" ::"r"(64 + 32 * wrong)); }

KERNEL(shufflesWithThreadsThatNeverCome) {
    if (T % 32 < 16) data[T] = __shfl_xor_sync(wrong ? ~0u : 0xFFFF, T, 1);
    __syncthreads();
}

KERNEL(isNotInItsOwnMask) { data[T] = __ballot_sync(~0u - wrong, 1); }

KERNEL(usesAnUnknownOpcode) {
    if (wrong) asm volatile("{ .reg .u64 top; stacksave.u64 top; }");
}

KERNEL(usesAnUnknownModifier) {
    if (wrong) asm volatile("fence.proxy.alias;");
}

KERNEL(usesAConstantExpression) {
    if (wrong) asm volatile("mov.u32 %0, 1 << 4;" : "=r"(data[0]));
}

__device__ __noinline__ int depth(int n, int* data) { return n == 0 ? 0 : depth(n - 1, data) * data[0] + data[1]; }

KERNEL(recursesWithoutEnd) { data[2] = depth(wrong ? -1 : 20, data); }
