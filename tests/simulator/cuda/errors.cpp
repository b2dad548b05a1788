// CUDA's codes and their texts.
#include "cuda/front.h"

using namespace sim;

int vendor::code(Status status) {
    // clang-format off
    switch (status) {
        case Status::invalidValue: return CUDA_ERROR_INVALID_VALUE;
        case Status::outOfMemory: return CUDA_ERROR_OUT_OF_MEMORY;
        case Status::notInitialized: return CUDA_ERROR_NOT_INITIALIZED;
        case Status::deinitialized: return CUDA_ERROR_DEINITIALIZED;
        case Status::noDevice: return CUDA_ERROR_NO_DEVICE;
        case Status::invalidDevice: return CUDA_ERROR_INVALID_DEVICE;
        case Status::invalidImage: return CUDA_ERROR_INVALID_IMAGE;
        case Status::invalidContext: return CUDA_ERROR_INVALID_CONTEXT;
        case Status::noBinary: return CUDA_ERROR_NO_BINARY_FOR_GPU;
        case Status::invalidPtx: return CUDA_ERROR_INVALID_PTX;
        case Status::unsupportedPtx: return CUDA_ERROR_UNSUPPORTED_PTX_VERSION;
        case Status::invalidHandle: return CUDA_ERROR_INVALID_HANDLE;
        case Status::notFound: return CUDA_ERROR_NOT_FOUND;
        case Status::notReady: return CUDA_ERROR_NOT_READY;
        case Status::peerUnsupported: return CUDA_ERROR_PEER_ACCESS_UNSUPPORTED;
        case Status::peerAlreadyEnabled: return CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED;
        case Status::overLaunchBounds: return CUDA_ERROR_INVALID_VALUE;
        case Status::launchFailed: return CUDA_ERROR_LAUNCH_FAILED;
        case Status::unknown: break;
    }
    // clang-format on
    return CUDA_ERROR_UNKNOWN;
}

namespace {

const char* nameOf(CUresult error) {
#define SIM_ERROR(name) \
    if (error == name) return #name;
#include "cuda-errors.inc"  // The Makefile lists them from cuda.h.
    return nullptr;
}

constexpr std::pair<CUresult, const char*> texts[] = {
    {CUDA_SUCCESS, "no error"},
    {CUDA_ERROR_INVALID_VALUE, "invalid argument"},
    {CUDA_ERROR_OUT_OF_MEMORY, "out of memory"},
    {CUDA_ERROR_NOT_INITIALIZED, "initialization error"},
    {CUDA_ERROR_DEINITIALIZED, "driver shutting down"},
    {CUDA_ERROR_NO_DEVICE, "no CUDA-capable device is detected"},
    {CUDA_ERROR_INVALID_DEVICE, "invalid device ordinal"},
    {CUDA_ERROR_INVALID_IMAGE, "device kernel image is invalid"},
    {CUDA_ERROR_INVALID_CONTEXT, "invalid device context"},
    {CUDA_ERROR_NO_BINARY_FOR_GPU, "no kernel image is available for execution on the device"},
    {CUDA_ERROR_INVALID_PTX, "a PTX JIT compilation failed"},
    {CUDA_ERROR_UNSUPPORTED_PTX_VERSION, "the provided PTX was compiled with an unsupported toolchain."},
    {CUDA_ERROR_INVALID_HANDLE, "invalid resource handle"},
    {CUDA_ERROR_NOT_FOUND, "named symbol not found"},
    {CUDA_ERROR_NOT_READY, "device not ready"},
    {CUDA_ERROR_ILLEGAL_ADDRESS, "an illegal memory access was encountered"},
    {CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES, "too many resources requested for launch"},
    {CUDA_ERROR_LAUNCH_FAILED, "unspecified launch failure"},
    {CUDA_ERROR_UNKNOWN, "unknown error"},
};

const char* textOf(CUresult error) {
    for (auto [code, text] : texts) {
        if (code == error) return text;
    }
    return nameOf(error);
}

// An unknown code gives an error and a null string.
CUresult give(const char* call, const char* text, const char** result) {
    countCall(call);
    if (result) *result = text;
    return result && text ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

}  // namespace

CUresult cuGetErrorName(CUresult error, const char** name) { return give(__func__, nameOf(error), name); }

CUresult cuGetErrorString(CUresult error, const char** text) { return give(__func__, textOf(error), text); }
