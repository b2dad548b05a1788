// What the executor is given for one run of a kernel, and what it gives back.
#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "core/shape.h"

namespace sim::ptx {

// Live memory that a kernel may use. An empty range stands for none.
struct Range {
    uintptr_t start = 0, size = 0;
};

// Accesses to global memory, apart from atomics.
struct Traffic {
    uint64_t bytes = 0;    // Summed over the threads.
    uint64_t sectors = 0;  // The aligned 32 bytes that an access touches, once for each warp.

    void operator+=(Traffic more) { bytes += more.bytes, sectors += more.sectors; }
};

struct Counts {
    uint64_t warps = 0;
    uint64_t instructions = 0, fp64 = 0;  // One for each time that a warp runs one, with however many threads.
    uint64_t atomics = 0;                 // One for each thread.
    Traffic loaded, stored;
};

struct Launch {
    Shape shape;
    std::string parameters;  // Packed.
    std::function<Range(uintptr_t address)> rangeAt;

    // Lets threads return while others wait at a barrier, and meet at different barriers, as the hardware does.
    bool allowsDivergentBarriers = false;

    Counts counts;
    std::string printed;
};

// Is thrown by `trap` and by a failed assertion, which are the kernel's own doing and no violation.
struct Trap {};

}  // namespace sim::ptx
