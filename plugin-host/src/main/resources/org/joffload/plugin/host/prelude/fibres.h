// The general way to run a block with barriers: each thread has a stack, and a barrier switches to the next thread in
// a ring. When the first comes round again, all have arrived.
#pragma once

#include <sys/mman.h>

#if defined(__x86_64__) && defined(__ELF__) && !defined(JOFFLOAD_PORTABLE_FIBRES)

extern "C" __attribute__((visibility("hidden"))) void joffload_switch_stack(void** saved, void* next);
asm(R"(
    .pushsection .text
    .globl joffload_switch_stack
    .hidden joffload_switch_stack
joffload_switch_stack:
    pushq %rbp; pushq %rbx; pushq %r12; pushq %r13; pushq %r14; pushq %r15
    movq %rsp, (%rdi)
    movq %rsi, %rsp
    popq %r15; popq %r14; popq %r13; popq %r12; popq %rbx; popq %rbp
    ret
    .popsection
)");

namespace joffload {

struct Context {
    void* stackPointer;

    void prepare(char* stack, size_t bytes, void (*start)()) {
        // Six registers to pop and the address to return to, leaving the stack aligned as after a call.
        void** frame = reinterpret_cast<void**>(stack + bytes) - 8;
        frame[6] = reinterpret_cast<void*>(start);
        frame[7] = nullptr;
        stackPointer = frame;
    }

    void switchTo(Context& next) { joffload_switch_stack(&stackPointer, next.stackPointer); }
};

}  // namespace joffload

#else

#include <ucontext.h>

namespace joffload {

struct Context {
    ucontext_t state;

    void prepare(char* stack, size_t bytes, void (*start)()) {
        getcontext(&state);
        state.uc_stack.ss_sp = stack;
        state.uc_stack.ss_size = bytes;
        makecontext(&state, start, 0);
    }

    void switchTo(Context& next) { swapcontext(&state, &next.state); }
};

}  // namespace joffload

#endif

namespace joffload {

// CUDA allows a thread 512 KiB. The odd cache line keeps the stacks' tops out of each other's cache sets.
constexpr size_t kFibreStackBytes = (576 << 10) + 64;

// It lies just above its stack.
struct alignas(64) Fibre {
    Context context;
    uint3 index;
    unsigned countingBarriers;
    Fibre* next;
    Fibre* previous;
};

struct Ring {
    Fibre* current;
    Context outside;
    // One for the barrier that threads are leaving, one for the barrier that they are reaching, one being reset.
    int counts[3];
};
static __thread Ring ring;

JOFFLOAD_INLINE void resume(Context& from, Fibre* fibre) {
    ring.current = fibre;
    JOFFLOAD_SET(threadIdx, fibre->index);
    asm volatile("" ::: "memory");
    from.switchTo(fibre->context);
    asm volatile("" ::: "memory");
}

static void runFibre() {
    running.thread(running.launch->arguments);
    Fibre* self = ring.current;
    if (self->next == self) self->context.switchTo(ring.outside);
    self->previous->next = self->next;
    self->next->previous = self->previous;
    resume(self->context, self->next);
}

// Address space only: a page costs memory once it is touched, unless it is a huge one.
static void reserveStacks(Worker* worker, size_t bytes) {
    if (worker->fibreStackBytes >= bytes) return;
    void* stacks = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (stacks == MAP_FAILED) fault("there is no address space for the stacks of the block's threads");
#ifdef MADV_NOHUGEPAGE
    madvise(stacks, bytes, MADV_NOHUGEPAGE);
#endif
    if (worker->fibreStacks != nullptr) munmap(worker->fibreStacks, worker->fibreStackBytes);
    *worker = {static_cast<char*>(stacks), bytes};
}

static inline void runBlockOnFibres(const char*) {
    const unsigned width = blockDim.x, height = blockDim.y, threads = width * height * blockDim.z;
    reserveStacks(running.worker, threads * kFibreStackBytes);
    char* const stacks = running.worker->fibreStacks;
    const size_t usable = kFibreStackBytes - sizeof(Fibre);
    const auto fibreAt = [=](unsigned n) { return reinterpret_cast<Fibre*>(stacks + n * kFibreStackBytes + usable); };
    for (unsigned n = 0; n < threads; n++) {
        Fibre* fibre = fibreAt(n);
        fibre->context.prepare(stacks + n * kFibreStackBytes, usable, runFibre);
        fibre->index = {n % width, n / width % height, n / width / height};
        fibre->countingBarriers = 0;
        fibre->next = fibreAt(n + 1 == threads ? 0 : n + 1);
        fibre->previous = fibreAt(n == 0 ? threads - 1 : n - 1);
    }
    ring.counts[0] = 0;
    resume(ring.outside, fibreAt(0));
    ring.current = nullptr;
}

}  // namespace joffload

__attribute__((noinline, unused)) static void __syncthreads() {
    joffload::Fibre* self = joffload::ring.current;
    if (self == nullptr) joffload::fault("reached a __syncthreads() that the kernel's source does not lead to");
    if (self->next != self) joffload::resume(self->context, self->next);
}

static inline int __syncthreads_count(int predicate) {
    using joffload::ring;
    const unsigned round = ring.current == nullptr ? 0 : ring.current->countingBarriers++;
    ring.counts[round % 3] += predicate != 0;
    ring.counts[(round + 1) % 3] = 0;
    __syncthreads();
    return ring.counts[round % 3];
}

static inline int __syncthreads_or(int predicate) { return __syncthreads_count(predicate) != 0; }
static inline int __syncthreads_and(int predicate) { return __syncthreads_count(!predicate) == 0; }
