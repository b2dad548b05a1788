// Global constructors and destructors. HIP runs them itself. On CUDA the application collects function pointers from
// globals into an array, and launches a kernel that walks it.
#pragma once

#include "core/modules.h"

namespace sim {

// Returns the functions, other than kernels, that the twin must supply.
std::vector<std::string> constructorFunctions(const Image& image);

void runHipConstructors(Module& module);
void runHipDestructors(Module& module);
bool isRunByHip(const std::string& kernel);

// Stores the function's address if the global is one of LLVM's __init_array_object_ or __fini_array_object_.
void fillConstructorObject(Module& module, const std::string& symbol, Block& block);

bool isArrayWalker(const std::string& kernel);

// Does what nvptx$device$init or nvptx$device$fini does.
Outcome walkArray(Module& module, const std::string& kernel);

}  // namespace sim
