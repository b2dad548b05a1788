// The functions that Java calls: they unpack a kernel's arguments and choose how its blocks run.
#pragma once

namespace joffload {

// Arguments are laid out like the members of a struct.
template <class... Parameters>
constexpr size_t argumentOffset(size_t index) {
    const size_t sizes[] = {sizeof(Parameters)...};
    const size_t alignments[] = {alignof(Parameters)...};
    size_t offset = 0;
    for (size_t i = 0; i < index; i++) {
        offset = (offset + sizes[i] + alignments[i + 1] - 1) / alignments[i + 1] * alignments[i + 1];
    }
    return offset;
}

template <class Function>
struct Unpacker;

template <class... Parameters>
struct Unpacker<void (*)(Parameters...)> {
    template <size_t Index, class T>
    JOFFLOAD_INLINE T& argument(const char* arguments) {
        constexpr size_t offset = argumentOffset<std::decay_t<Parameters>...>(Index);
        return *reinterpret_cast<T*>(const_cast<char*>(arguments) + offset);
    }

    template <class Action, size_t... Index>
    JOFFLOAD_INLINE void apply(Action action, [[maybe_unused]] const char* arguments, std::index_sequence<Index...>) {
        action(argument<Index, std::decay_t<Parameters>>(arguments)...);
    }

    template <class Action>
    JOFFLOAD_INLINE void apply(Action action, const char* arguments) {
        apply(action, arguments, std::index_sequence_for<Parameters...>());
    }
};

template <auto Kernel>
static void runThread(const char* arguments) {
    Unpacker<decltype(Kernel)>::apply(Kernel, arguments);
}

// For a kernel that was rewritten to run a whole block.
template <auto BlockFunction>
__attribute__((flatten)) static void runRewrittenBlock(const char* arguments) {
    boundIndexes();
    Unpacker<decltype(BlockFunction)>::apply(BlockFunction, arguments);
}

// For a kernel without barriers that was not.
template <auto Kernel>
__attribute__((flatten)) static void runPlainBlock(const char* arguments) {
    Unpacker<decltype(Kernel)>::apply([](auto... values) { forEachThread([&](int) { Kernel(values...); }); },
                                      arguments);
}

// For a kernel without barriers, on a grid too wide for the thread loops.
static inline void runBlockByThread(const char* arguments) {
    for (unsigned z = 0; z < blockDim.z; z++) {
        for (unsigned y = 0; y < blockDim.y; y++) {
            for (unsigned x = 0; x < blockDim.x; x++) {
                threadIdx.x = x, threadIdx.y = y, threadIdx.z = z;
                running.thread(arguments);
            }
        }
    }
}

// Only the compiler knows which template or specialisation an instance comes from. So a kernel with __launch_bounds__
// is asked for them once, as the library loads, and Lowering.java has it answer and return.
static int* launchBoundQuestion;

template <auto Kernel>
static int askLaunchBound() {
    alignas(1024) static char noArguments[64 << 10];
    int bound = kMaxBlockThreads;
    launchBoundQuestion = &bound;
    runThread<Kernel>(noArguments);
    launchBoundQuestion = nullptr;
    return bound;
}

// Called on each CPU thread that takes part in a launch. Returns when no block is left to start.
static inline void runKernel(Launch* launch, Worker* worker, Thunk thread, Thunk fastBlock, Thunk generalBlock,
                             bool mergesBlocks) {
    running.launch = launch;
    running.worker = worker;
    running.thread = thread;
    scheduler.current = nullptr;
    if (_setjmp(running.abandon) == 0) {
        const bool isFast = launch->grid.x <= kMaxBlocksInThreadLoops;
        claimBlocks(launch, isFast ? fastBlock : generalBlock, isFast && mergesBlocks);
    }
    running.launch = nullptr;
    // The JVM does not flush what a kernel's printf has buffered.
    if (__fpending(stdout) != 0) fflush(stdout);
}

}  // namespace joffload

// Tells HostModule.java that this library leaves the guards between the fibres' stacks alone.
extern "C" __attribute__((used, visibility("default"))) const char joffload_guards_fibres = 1;
