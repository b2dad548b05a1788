// How a call ends when it does not succeed.
#pragma once

#include <string>

namespace sim {

// Each front end turns these into its vendor's codes.
enum class Status {
    invalidValue,
    outOfMemory,
    notInitialized,
    deinitialized,
    noDevice,
    invalidDevice,
    invalidImage,
    invalidContext,
    noBinary,
    invalidPtx,
    unsupportedPtx,
    invalidHandle,
    notFound,
    notReady,
    peerUnsupported,
    peerAlreadyEnabled,
    overLaunchBounds,
    launchFailed,
    unknown,
};

struct Failure {
    Status status;
    std::string reason;
    bool violation;
};

[[gnu::format(printf, 1, 2)]] std::string format(const char* pattern, ...);

// Ends the call with an error that a correct program can meet.
[[noreturn]] inline void refuse(Status status, std::string reason = "") {
    throw Failure{status, std::move(reason), false};
}

// Ends the call with an error that only a faulty program meets.
[[noreturn]] inline void violate(Status status, std::string reason) { throw Failure{status, std::move(reason), true}; }

inline void require(bool condition, const char* otherwise) {
    if (!condition) violate(Status::invalidValue, otherwise);
}

// Returns the place for a call's result.
template <class T>
T& out(T* place) {
    require(place, "the place for the result is null");
    return *place;
}

}  // namespace sim
