#include "twin/fibres.h"

#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>

// Saves the stack pointer and continues on another stack. swapcontext() would make a system call each time.
extern "C" [[gnu::visibility("hidden")]] void switchStack(void** save, void* resume);
asm(R"(
    .pushsection .text
switchStack:
    .irp name, rbp, rbx, r12, r13, r14, r15
    push %\name
    .endr
    mov %rsp, (%rdi)
    mov %rsi, %rsp
    .irp name, r15, r14, r13, r12, rbx, rbp
    pop %\name
    .endr
    ret
    .popsection
)");

namespace sim {
namespace {

constexpr unsigned maxThreads = 1024, savedRegisters = 6;
constexpr size_t stackSize = (256 << 10) + 192;  // The odd part spreads the stacks over the cache's sets.

enum class Stop { finished, waiting, inStep, trapped };

struct Fibre {
    void* stack;
    SimIndex thread;
    Stop stop;
};

struct {
    SimTwin* twin;
    const SimKernel* kernel;
    void* const* arguments;
    SimIndex next;  // The first thread that has not started.
    void* scheduler;
    Fibre* running;
} block;

bool allStarted() { return block.next.z == block.twin->blockSize.z; }

void leave(Stop why) {
    block.running->stop = why;
    block.running->thread = block.twin->thread;
    switchStack(&block.running->stack, block.scheduler);
}

void runThreads() {
    const SimIndex size = block.twin->blockSize;
    SimIndex& next = block.next;
    while (!allStarted()) {
        block.twin->thread = next;
        if (++next.x == size.x) next.x = 0, next.y++;
        if (next.y == size.y) next.y = 0, next.z++;
        block.kernel->invoke(block.arguments);
    }
    leave(Stop::finished);
}

// Returns a stack on which switchStack() returns into runThreads(), aligned as after a call.
void* freshStack(unsigned index) {
    static void* const stacks = mmap(nullptr, maxThreads * stackSize, PROT_READ | PROT_WRITE,
                                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (stacks == MAP_FAILED) abort();
    auto top = reinterpret_cast<void**>(static_cast<char*>(stacks) + (index + 1) * stackSize);
    top[-1] = nullptr;
    top[-2] = reinterpret_cast<void*>(runThreads);
    return top - 2 - savedRegisters;
}

Stop resume(Fibre& fibre) {
    block.running = &fibre;
    block.twin->thread = fibre.thread;
    switchStack(&block.scheduler, fibre.stack);
    return fibre.stop;
}

}  // namespace

void waitAtBarrier() { leave(Stop::waiting); }

void waitForStep() { leave(Stop::inStep); }

void abandonBlock() { leave(Stop::trapped); }

bool runBlock(SimTwin& twin, const SimKernel& kernel, void* const* arguments) {
    static Fibre fibres[maxThreads];
    block = {&twin, &kernel, arguments, {0, 0, 0}, nullptr, nullptr};
    unsigned waiting = 0;
    while (!allStarted()) {
        fibres[waiting] = {freshStack(waiting), {}, Stop::waiting};
        Stop stop = resume(fibres[waiting]);
        if (stop == Stop::trapped) return false;
        if (stop != Stop::finished) waiting++;
    }
    while (waiting > 0) {
        bool holdsBarrier =
            std::any_of(fibres, fibres + waiting, [](Fibre& each) { return each.stop == Stop::inStep; });
        unsigned still = 0;
        for (unsigned i = 0; i < waiting; i++) {
            Stop stop = holdsBarrier && fibres[i].stop == Stop::waiting ? Stop::waiting : resume(fibres[i]);
            if (stop == Stop::trapped) return false;
            if (stop != Stop::finished) fibres[still++] = fibres[i];
        }
        waiting = still;
    }
    return true;
}

}  // namespace sim
