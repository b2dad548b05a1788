// Counts what one load or store of a warp asks of global memory.
#pragma once

#include <algorithm>

#include "ptx/machine/memory.h"

namespace sim::ptx {

class WarpAccess {
  public:
    explicit WarpAccess(Traffic& total) : total(total) {}

    // Adds one thread's part, which is aligned to its size.
    void add(Location location, unsigned size) {
        if (location.space != Space::global) return;
        total.bytes += size;
        Word sector = location.address / sectorSize;
        if (std::find(seen.begin(), seen.begin() + count, sector) != seen.begin() + count) return;
        seen[count++] = sector;
        total.sectors += (size + sectorSize - 1) / sectorSize;
    }

  private:
    static constexpr unsigned sectorSize = 32;

    Traffic& total;
    Row seen;
    int count = 0;
};

}  // namespace sim::ptx
