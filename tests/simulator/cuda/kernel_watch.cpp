#include "cuda/kernel_watch.h"

#include <atomic>
#include <cstdio>
#include <map>

#include "core/driver.h"
#include "support/text.h"

namespace sim {
namespace {

struct Total : ptx::Counts {
    uint64_t launches = 0;
};

auto& totals = *new std::map<std::string, Total>;
std::atomic<bool> allowsDivergentBarriers = environment("SIM_BARRIERS") == "loose", notesPrinting = false;

void printTotals() {
    if (totals.empty()) return;
    fprintf(stderr, "%10s %10s %14s %12s %12s %14s %14s %12s  %s\n", "launches", "warps", "instr./warp", "FP64/warp",
            "atomics", "bytes loaded", "bytes stored", "sectors", "kernel");
    for (auto& [kernel, total] : totals) {
        double warps = double(total.warps);
        fprintf(stderr, "%10lu %10lu %14.1f %12.1f %12lu %14lu %14lu %12lu  %s\n", total.launches, total.warps,
                double(total.instructions) / warps, double(total.fp64) / warps, total.atomics, total.loaded.bytes,
                total.stored.bytes, total.loaded.sectors + total.stored.sectors, kernel.c_str());
    }
}

}  // namespace

KernelWatch::KernelWatch(const std::string& kernel, ptx::Launch& launch) : kernel(kernel), launch(launch) {
    [[maybe_unused]] static const bool printsAtExit = environment("SIM_COUNTS") == "1" && atexit(printTotals) == 0;
    launch.allowsDivergentBarriers = allowsDivergentBarriers;
}

KernelWatch::~KernelWatch() {
    Total& total = totals[kernel];
    total.launches++;
    total.warps += launch.counts.warps;
    total.instructions += launch.counts.instructions;
    total.fp64 += launch.counts.fp64;
    total.atomics += launch.counts.atomics;
    total.loaded += launch.counts.loaded;
    total.stored += launch.counts.stored;
    if (launch.printed.empty()) return;
    if (notesPrinting) {
        for (const std::string& line : split(launch.printed, '\n')) note(line.c_str());
    } else {
        fwrite(launch.printed.data(), 1, launch.printed.size(), stdout);
        fflush(stdout);
    }
}

extern "C" {

const char* simTakeKernelCounts() {
    return answer([] {
        std::string lines;
        for (auto& [kernel, total] : totals) {
            lines += format("%s %lu %lu %lu %lu %lu %lu %lu %lu %lu\n", kernel.c_str(), total.launches, total.warps,
                            total.instructions, total.fp64, total.atomics, total.loaded.bytes, total.loaded.sectors,
                            total.stored.bytes, total.stored.sectors);
        }
        totals.clear();
        return lines;
    });
}

void simLooseBarriers(bool loose) { allowsDivergentBarriers = loose; }

void simNotePrinting() { notesPrinting = true; }

}  // extern "C"
}  // namespace sim
