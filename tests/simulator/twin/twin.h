// A loaded twin. Each has its own copy of the library, and so its own globals.
#pragma once

#include <map>
#include <string>

#include "twin/abi.h"

namespace sim {

struct Shape {
    SimIndex grid{1, 1, 1}, block{1, 1, 1};
    unsigned dynamicShared = 0;
};

enum class Outcome { finished, trapped, overranShared };

class Twin final : SimListener {
  public:
    Twin(const std::string& library, void (*note)(const char*));
    Twin(const Twin&) = delete;
    ~Twin();

    // Runs every thread of a grid. Only one may run at a time, in all twins together.
    Outcome run(const SimKernel& kernel, const Shape& shape, void* const* arguments);

    // By the image's symbols.
    std::map<std::string, SimKernel> kernels;
    std::map<std::string, SimGlobal> globals;

  private:
    void kernel(const char* symbol, SimKernel kernel) override { kernels[symbol] = kernel; }
    void global(const char* symbol, SimGlobal global) override { globals[symbol] = global; }

    void* handle;
    SimTwin* state;
};

}  // namespace sim
