// What the two compiler shims share. They forward to the real library, and record the source behind each image.
#pragma once

#include <string>
#include <vector>

// Gives the real library's function of this name and type, and counts the call or not.
#define UNCOUNTED(function) reinterpret_cast<decltype(&function)>(sim::realFunction(#function))
#define REAL(function) (sim::countCall(#function), UNCOUNTED(function))

namespace sim {

// The variable with the real library's path. Each shim defines it.
extern const char* const realLibraryVariable;

// Ends the process if the library or the function is missing.
void* realFunction(const char* name);

void countCall(const char* name);

// Each is called after the real call has succeeded.
void created(const void* program, const char* text, const char* name, int headerCount, const char* const* headers,
             const char* const* headerNames);
void compiled(const void* program, const std::vector<std::string>& options);
void produced(const void* program, const char* image);

// Is called before the real call, after which another thread may get the same handle.
void destroying(const void* program);

}  // namespace sim
