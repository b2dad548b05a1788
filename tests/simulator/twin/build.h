// Compiles a twin: a library with the CPU build of an image's kernels and globals.
#pragma once

#include <string>
#include <vector>

namespace sim {

// Returns the library's bytes. The symbols are the image's, mangled or not; those the source lacks are left out.
std::string buildTwin(const std::string& source, const std::vector<std::string>& functions,
                      const std::vector<std::string>& globals);

}  // namespace sim
