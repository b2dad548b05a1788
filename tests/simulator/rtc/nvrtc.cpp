// Stands in front of the real NVRTC.
#include <nvrtc.h>

#include <cstdlib>

#include "rtc/shim.h"
#include "support/text.h"

using namespace sim;

const char* const sim::realLibraryVariable = "SIM_REAL_NVRTC";

namespace {

// Adds the macros that NVRTC defines.
std::vector<std::string> withMacros(int count, const char* const* given) {
    std::vector<std::string> options(given, given + count);
    int sm = 75;
    for (const std::string& option : options) {
        bool isArch = startsWith(option, "-arch") || startsWith(option, "--gpu-architecture") ||
                      startsWith(option, "sm_") || startsWith(option, "compute_");
        if (isArch && contains(option, "_")) sm = atoi(option.c_str() + option.find('_') + 1);
    }
    options.insert(options.begin(), {"-D__CUDACC__", "-D__CUDACC_RTC__", "-D__CUDA_ARCH__=" + std::to_string(sm * 10)});
    return options;
}

// From 12.9 on, NVRTC's cache calls cuInit, which would upset the driver's counts and injected faults.
std::vector<const char*> withoutCache(int count, const char* const* given) {
    std::vector<const char*> options(given, given + count);
    int major = 0, minor = 0;
    UNCOUNTED(nvrtcVersion)(&major, &minor);
    if (std::pair(major, minor) >= std::pair(12, 9)) options.push_back("--no-cache");
    return options;
}

// A virtual architecture has no cubin, and then the buffer is left as it was.
bool hasCubin(nvrtcProgram program) {
    size_t size = 0;
    return UNCOUNTED(nvrtcGetCUBINSize)(program, &size) == NVRTC_SUCCESS && size > 0;
}

}  // namespace

nvrtcResult nvrtcVersion(int* major, int* minor) { return REAL(nvrtcVersion)(major, minor); }

nvrtcResult nvrtcGetNumSupportedArchs(int* count) { return REAL(nvrtcGetNumSupportedArchs)(count); }

nvrtcResult nvrtcGetSupportedArchs(int* archs) { return REAL(nvrtcGetSupportedArchs)(archs); }

const char* nvrtcGetErrorString(nvrtcResult result) { return REAL(nvrtcGetErrorString)(result); }

nvrtcResult nvrtcCreateProgram(nvrtcProgram* program, const char* text, const char* name, int headerCount,
                               const char* const* headers, const char* const* headerNames) {
    nvrtcResult result = REAL(nvrtcCreateProgram)(program, text, name, headerCount, headers, headerNames);
    if (result == NVRTC_SUCCESS) created(*program, text, name, headerCount, headers, headerNames);
    return result;
}

nvrtcResult nvrtcDestroyProgram(nvrtcProgram* program) {
    if (program) destroying(*program);
    return REAL(nvrtcDestroyProgram)(program);
}

nvrtcResult nvrtcCompileProgram(nvrtcProgram program, int count, const char* const* options) {
    std::vector<const char*> passed = withoutCache(count, options);
    nvrtcResult result = REAL(nvrtcCompileProgram)(program, int(passed.size()), passed.data());
    if (result == NVRTC_SUCCESS) compiled(program, withMacros(count, options));
    return result;
}

nvrtcResult nvrtcGetProgramLogSize(nvrtcProgram program, size_t* size) {
    return REAL(nvrtcGetProgramLogSize)(program, size);
}

nvrtcResult nvrtcGetProgramLog(nvrtcProgram program, char* log) { return REAL(nvrtcGetProgramLog)(program, log); }

nvrtcResult nvrtcGetCUBINSize(nvrtcProgram program, size_t* size) { return REAL(nvrtcGetCUBINSize)(program, size); }

nvrtcResult nvrtcGetCUBIN(nvrtcProgram program, char* cubin) {
    nvrtcResult result = REAL(nvrtcGetCUBIN)(program, cubin);
    if (result == NVRTC_SUCCESS && hasCubin(program)) produced(program, cubin);
    return result;
}

nvrtcResult nvrtcGetPTXSize(nvrtcProgram program, size_t* size) { return REAL(nvrtcGetPTXSize)(program, size); }

nvrtcResult nvrtcGetPTX(nvrtcProgram program, char* ptx) {
    nvrtcResult result = REAL(nvrtcGetPTX)(program, ptx);
    if (result == NVRTC_SUCCESS) produced(program, ptx);
    return result;
}

nvrtcResult nvrtcAddNameExpression(nvrtcProgram program, const char* expression) {
    return REAL(nvrtcAddNameExpression)(program, expression);
}

nvrtcResult nvrtcGetLoweredName(nvrtcProgram program, const char* expression, const char** lowered) {
    return REAL(nvrtcGetLoweredName)(program, expression, lowered);
}
