// How CPU threads share out the blocks of a launch, and how a fault ends it.
#pragma once

#include <setjmp.h>

extern "C" [[noreturn]] void __real_abort();

// One CPU thread runs one block at a time, so what belongs to a block is thread-local. These are static and their
// addresses never escape, which lets the compiler keep them in registers.
static __thread uint3 threadIdx;
static __thread uint3 blockIdx;
static __thread dim3 blockDim(0, 0, 0);
static __thread dim3 gridDim(0, 0, 0);
static constexpr int warpSize = 32;

// Member by member: to clang, a copy of the whole struct lets its address escape.
#define JOFFLOAD_SET(builtin, value) (builtin.x = (value).x, builtin.y = (value).y, builtin.z = (value).z)

namespace joffload {

// HostPlugin.java states the same limits.
constexpr int kMaxBlockThreads = 1024;
constexpr size_t kMaxDynamicSharedBytes = 256 << 10;

// The threads along x that run together: those of a block, or of several. See BlockMerging.java.
static __thread unsigned rowWidth;

// LaunchRecord.java writes this. Binaries from joffload compile have it and Worker built in: see HostNeeds.java.
struct Launch {
    uint64_t nextBlock;
    alignas(64) uint64_t blockCount;
    uint64_t blocksPerClaim;
    uint3 grid;
    uint3 block;
    int faulted;
    uint64_t largestMemory;
    alignas(128) char fault[896];
    alignas(1024) char arguments[1];
};

// What a CPU thread keeps from one launch to the next. NativeWorker.java owns it.
struct Worker {
    char* fibreStacks;
    size_t fibreStackBytes;
};

// Runs one thread of a kernel, or a whole block, on packed arguments.
using Thunk = void (*)(const char* arguments);

struct Running {
    Launch* launch;
    Worker* worker;
    Thunk thread;
    jmp_buf abandon;
};
static __thread Running running;

// Keeps the first fault of the launch, stops its other blocks from starting, and leaves this one.
[[noreturn]] __attribute__((noinline, cold)) static void fault(const char* what, bool knowsThread = true) {
    Launch* launch = running.launch;
    if (launch == nullptr) __real_abort();  // Not in a kernel, so there is nowhere to return to.
    if (__atomic_exchange_n(&launch->faulted, 1, __ATOMIC_ACQ_REL) == 0) {
        const unsigned width = launch->block.x, x = knowsThread ? threadIdx.x : 0;
        char thread[64] = "";
        if (knowsThread) {
            snprintf(thread, sizeof thread, ", thread (%u, %u, %u)", x % width, threadIdx.y, threadIdx.z);
        } else if (rowWidth > width) {
            snprintf(thread, sizeof thread, " or one of the next %u", rowWidth / width - 1);
        }
        snprintf(launch->fault, sizeof launch->fault, "block (%u, %u, %u)%s: %s", blockIdx.x + x / width, blockIdx.y,
                 blockIdx.z, thread, what);
    }
    _longjmp(running.abandon, 1);
}

// For the compiler's checks, whose data starts with the place in the source. It need not have stored threadIdx by then.
[[noreturn]] static void faultAt(const void* data, const char* problem) {
    struct Place {
        const char* file;
        unsigned line;
    };
    const Place* place = static_cast<const Place*>(data);
    // A kernel that was rewritten as thread loops has lost its lines.
    if (strstr(place->file, "joffload-thread-loops-") != nullptr) fault(problem, false);
    char what[768];
    snprintf(what, sizeof what, "%s:%u: %s", place->file, place->line, problem);
    fault(what, false);
}

static inline void* dynamicShared() {
    alignas(128) static __thread char memory[kMaxDynamicSharedBytes];
    return memory;
}

__attribute__((noinline)) static void claimBlocks(Launch* launch, Thunk runBlock, bool mergesBlocks) {
    const uint3 grid = launch->grid;
    JOFFLOAD_SET(gridDim, grid);
    JOFFLOAD_SET(blockDim, launch->block);
    const unsigned width = launch->block.x, mostAtOnce = mergesBlocks ? kMaxBlockThreads / width : 1;
    // Looking first spares the last, costly claim.
    while (__atomic_load_n(&launch->nextBlock, __ATOMIC_RELAXED) < launch->blockCount) {
        const uint64_t first = __atomic_fetch_add(&launch->nextBlock, launch->blocksPerClaim, __ATOMIC_RELAXED);
        if (first >= launch->blockCount) return;
        uint3 index = {unsigned(first % grid.x), unsigned(first / grid.x % grid.y), unsigned(first / grid.x / grid.y)};
        for (uint64_t left = min(launch->blocksPerClaim, launch->blockCount - first); left > 0;) {
            if (__atomic_load_n(&launch->faulted, __ATOMIC_RELAXED)) return;
            JOFFLOAD_SET(blockIdx, index);
            const unsigned count = unsigned(min(uint64_t(min(mostAtOnce, grid.x - index.x)), left));
            rowWidth = count * width;
            runBlock(launch->arguments);
            left -= count;
            index.x += count;
            if (index.x == grid.x) {
                index.x = 0;
                if (++index.y == grid.y) {
                    index.y = 0;
                    index.z++;
                }
            }
        }
    }
}

}  // namespace joffload

[[noreturn]] static inline void __trap() { joffload::fault("__trap()"); }

#define __builtin_trap() __trap()

// The linker sends calls of abort() here.
extern "C" void __wrap_abort() { joffload::fault("abort()"); }

// A GPU never destroys a __shared__ object. Here it would be done when the thread ends, long after its memory has gone.
extern "C" int __cxa_thread_atexit(void (*)(void*), void*, void*) noexcept { return 0; }

// What -fsanitize=return calls. Without it, GCC lets such a function run on into whatever code comes next.
extern "C" void __ubsan_handle_missing_return(void* place) {
    joffload::faultAt(place, "the function ended without returning a value");
}

// What -fsanitize=integer-divide-by-zero calls. The CPU's own trap gives no line, and AArch64 has none.
extern "C" void __ubsan_handle_divrem_overflow_abort(void* place, void*, void*) {
    joffload::faultAt(place, "integer division by zero");
}

[[noreturn]] static inline void joffload_assert_fail(const char* condition, const char* file, unsigned line) {
    char what[768];
    snprintf(what, sizeof what, "%s:%u: assertion failed: %s", file, line, condition);
    joffload::fault(what);
}
