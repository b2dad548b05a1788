// The general way to run a block whose threads wait for each other: each has a stack, and runs until it must wait, at
// a barrier, at a warp function, or to keep in step with its warp. Then the next that is ready runs.
#pragma once

#include <sys/mman.h>
#include <sys/sysinfo.h>

namespace joffload {

// CUDA allows a thread 512 KiB. A guard lies below that, and room above it to keep the stacks' tops out of each other's
// cache sets. All three are whole pages of any size.
constexpr size_t kFibreGuardBytes = 64 << 10, kFibreStackBytes = 576 << 10;
constexpr size_t kFibreBytes = kFibreGuardBytes + kFibreStackBytes + 64 * kMaxBlockThreads;

struct Warp;

// Gives one lane's result of a warp function, once the group's lanes have all brought their values.
using Combine = uint64_t (*)(const Warp& warp, unsigned group, unsigned lane);

// It lies just above its stack.
struct alignas(64) Fibre {
    Context context;
    Fibre* next;
    Warp* warp;
    uint3 index;
    unsigned lane;
};

// What a lane waits with, and what it gets.
struct Request {
    Combine combine;
    uint64_t value, result;
    unsigned mask, operand, site, activeLanes;
};

// The sets of lanes are masks.
struct Warp {
    unsigned live, atBarrier, atFunction, atStep;
    Fibre* fibres[warpSize];
    Request requests[warpSize];
};

struct Queue {
    Fibre *first, *last;

    void add(Fibre* fibre) {
        fibre->next = nullptr;
        (first == nullptr ? first : last->next) = fibre;
        last = fibre;
    }
};

struct Scheduler {
    Fibre* current;
    Context outside;
    Queue ready, atBarrier;
    unsigned live, waiting, warpCount;
    int votes, lastVotes;
    Warp warps[kMaxBlockThreads / warpSize];
};
static __thread Scheduler scheduler;

template <class Action>
JOFFLOAD_INLINE void forEachLane(unsigned lanes, Action action) {
    for (; lanes != 0; lanes &= lanes - 1) action(unsigned(__builtin_ctz(lanes)));
}

JOFFLOAD_INLINE void releaseBarrierIfFull() {
    if (scheduler.waiting < scheduler.live) return;
    scheduler.ready = std::exchange(scheduler.atBarrier, Queue{});
    scheduler.lastVotes = std::exchange(scheduler.votes, 0);
    scheduler.waiting = 0;
    for (unsigned n = 0; n < scheduler.warpCount; n++) scheduler.warps[n].atBarrier = 0;
}

// Lanes that have returned count as there.
static inline void releaseFunctionIfFull(Warp& warp, unsigned mask) {
    const unsigned group = mask & warp.live;
    bool isFull = (warp.atFunction & group) == group;
    if (isFull) forEachLane(group, [&](unsigned lane) { isFull &= (warp.requests[lane].mask & warp.live) == group; });
    if (!isFull) return;
    warp.atFunction &= ~group;
    forEachLane(group, [&](unsigned lane) {
        warp.requests[lane].result = warp.requests[lane].combine(warp, group, lane);
        scheduler.ready.add(warp.fibres[lane]);
    });
}

// Once no lane of a warp can run, those go on that are earliest in the source, so that branches join as on a GPU.
static inline void releaseStepIfQuiet(Warp& warp) {
    if (warp.atStep == 0 || (warp.atStep | warp.atBarrier | warp.atFunction) != warp.live) return;
    unsigned earliest = ~0u, group = 0;
    forEachLane(warp.atStep, [&](unsigned lane) { earliest = min(earliest, warp.requests[lane].site); });
    forEachLane(warp.atStep, [&](unsigned lane) { group |= unsigned(warp.requests[lane].site == earliest) << lane; });
    warp.atStep &= ~group;
    forEachLane(group, [&](unsigned lane) {
        warp.requests[lane].activeLanes = group;
        scheduler.ready.add(warp.fibres[lane]);
    });
}

JOFFLOAD_INLINE void runNext(Context& from) {
    Fibre* next = scheduler.ready.first;
    if (next == nullptr) fault("a warp function waits for threads of its mask that wait somewhere else", false);
    scheduler.ready.first = next->next;
    scheduler.current = next;
    JOFFLOAD_SET(threadIdx, next->index);
    asm volatile("" ::: "memory");
    if (&next->context != &from) from.switchTo(next->context);
    asm volatile("" ::: "memory");
}

JOFFLOAD_INLINE Fibre* currentFibre() {
    if (scheduler.current == nullptr)
        fault("reached a barrier or warp function that the kernel's source does not lead to");
    return scheduler.current;
}

// The caller has noted what it waits for.
JOFFLOAD_INLINE void wait(Fibre* self) {
    releaseStepIfQuiet(*self->warp);
    runNext(self->context);
}

static void runFibre() {
    running.thread(running.launch->arguments);
    Fibre* self = scheduler.current;
    if (--scheduler.live == 0) self->context.switchTo(scheduler.outside);
    Warp& warp = *self->warp;
    warp.live &= ~(1u << self->lane);
    forEachLane(warp.atFunction, [&](unsigned lane) {
        if (warp.atFunction >> lane & 1) releaseFunctionIfFull(warp, warp.requests[lane].mask);
    });
    releaseBarrierIfFull();
    wait(self);
}

// Before Linux 6.13 each guard takes two of the process's mappings. So where very many stacks may be in use, some go
// without, and an overflow runs through its neighbours' before it traps.
static void guardStacks(char* stacks, unsigned count) {
    constexpr int kInstallGuard = 102;
    unsigned n = 0;
    while (n < count && madvise(stacks + n * kFibreBytes, kFibreGuardBytes, kInstallGuard) == 0) n++;
    if (n == count) return;
    const unsigned stacksPerGuard = 1 + count * get_nprocs() / 8192;
    for (; n < count; n += stacksPerGuard) mprotect(stacks + n * kFibreBytes, kFibreGuardBytes, PROT_NONE);
}

// Address space only: a page costs memory once it is touched, unless it is a huge one.
static void reserveStacks(Worker* worker, unsigned count) {
    const size_t bytes = count * kFibreBytes;
    if (worker->fibreStackBytes >= bytes) return;
    void* stacks = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (stacks == MAP_FAILED) fault("there is no address space for the stacks of the block's threads");
#ifdef MADV_NOHUGEPAGE
    madvise(stacks, bytes, MADV_NOHUGEPAGE);
#endif
    guardStacks(static_cast<char*>(stacks), count);
    if (worker->fibreStacks != nullptr) munmap(worker->fibreStacks, worker->fibreStackBytes);
    *worker = {static_cast<char*>(stacks), bytes};
}

static inline void runBlockOnFibres(const char*) {
    const unsigned width = blockDim.x, height = blockDim.y, threads = width * height * blockDim.z;
    reserveStacks(running.worker, threads);
    scheduler.ready = scheduler.atBarrier = Queue{};
    scheduler.live = threads;
    scheduler.waiting = scheduler.votes = 0;
    scheduler.warpCount = (threads + warpSize - 1) / warpSize;
    for (unsigned n = 0; n < threads; n++) {
        char* stack = running.worker->fibreStacks + n * kFibreBytes + kFibreGuardBytes;
        const size_t usable = kFibreStackBytes + 64 * (n + 1) - sizeof(Fibre);
        Fibre* fibre = reinterpret_cast<Fibre*>(stack + usable);
        Warp& warp = scheduler.warps[n / warpSize];
        fibre->context.prepare(stack, usable, runFibre);
        fibre->index = {n % width, n / width % height, n / width / height};
        fibre->warp = &warp;
        fibre->lane = n % warpSize;
        if (fibre->lane == 0) warp.live = warp.atBarrier = warp.atFunction = warp.atStep = 0;
        warp.live |= 1u << fibre->lane;
        warp.fibres[fibre->lane] = fibre;
        scheduler.ready.add(fibre);
    }
    runNext(scheduler.outside);
    scheduler.current = nullptr;
}

}  // namespace joffload

__attribute__((noinline, unused)) static void __syncthreads() {
    using namespace joffload;
    Fibre* self = currentFibre();
    self->warp->atBarrier |= 1u << self->lane;
    scheduler.atBarrier.add(self);
    scheduler.waiting++;
    releaseBarrierIfFull();
    joffload::wait(self);
}

static inline int __syncthreads_count(int predicate) {
    joffload::scheduler.votes += predicate != 0;
    __syncthreads();
    return joffload::scheduler.lastVotes;
}

static inline int __syncthreads_or(int predicate) { return __syncthreads_count(predicate) != 0; }
static inline int __syncthreads_and(int predicate) { return __syncthreads_count(!predicate) == 0; }
