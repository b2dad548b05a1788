#include "rtc/shim.h"

#include <dlfcn.h>

#include <cstdio>
#include <cstdlib>
#include <map>
#include <mutex>

#include "images/image.h"
#include "support/failure.h"
#include "support/text.h"
#include "twin/source.h"

namespace sim {
namespace {

struct Program {
    Source source;
    std::string preprocessed;
};

// The lock guards the maps. As in the real libraries, a program belongs to one thread at a time.
std::mutex lock;
auto& programs = *new std::map<const void*, Program>;
auto& counts = *new std::map<std::string, long>;

Program& programOf(const void* handle) {
    std::lock_guard guard(lock);
    return programs[handle];
}

[[noreturn]] void giveUp(const std::string& reason) {
    fprintf(stderr, "The compiler shim cannot go on: %s\n", reason.c_str());
    _Exit(97);
}

void* openRealLibrary() {
    std::string path = environment(realLibraryVariable);
    if (!contains(path, "/")) giveUp(format("set %s to the path of the real library", realLibraryVariable));
    void* library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
    if (!library) giveUp(dlerror());
    return library;
}

}  // namespace

void* realFunction(const char* name) {
    static void* const library = openRealLibrary();
    void* function = dlsym(library, name);
    if (!function) giveUp(dlerror());
    return function;
}

void countCall(const char* name) {
    std::lock_guard guard(lock);
    counts[name]++;
}

void created(const void* program, const char* text, const char* name, int headerCount, const char* const* headers,
             const char* const* headerNames) {
    Source source{name ? name : "", text, {}};
    for (int i = 0; i < headerCount; i++) source.headers.emplace_back(headerNames[i], headers[i]);
    programOf(program) = {source, ""};
}

void compiled(const void* handle, const std::vector<std::string>& options) try {
    Program& program = programOf(handle);
    program.preprocessed = preprocess(program.source, options);
} catch (const Failure& failure) {
    giveUp(failure.reason);
}

void produced(const void* program, const char* image) try {
    recordSource(imageBytes(image), programOf(program).preprocessed);
} catch (const Failure& failure) {
    giveUp(failure.reason);
}

void destroying(const void* program) {
    std::lock_guard guard(lock);
    programs.erase(program);
}

extern "C" long simCallCount(const char* name) {
    std::lock_guard guard(lock);
    long total = 0;
    for (auto& [called, count] : counts) total += !*name || called == name ? count : 0;
    return total;
}

}  // namespace sim
