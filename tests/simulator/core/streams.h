// Streams and events. Work runs as late as it legally can: when someone waits for it, and no more of it than that.
#pragma once

#include <deque>
#include <functional>

#include "core/device.h"

namespace sim {

// A place in a lane: it is reached once `count` steps have run.
struct Point {
    std::shared_ptr<Lane> lane;
    uint64_t count = 0;

    bool reached() const;
};

struct Step {
    std::function<void()> run;
    std::vector<std::shared_ptr<Object>> uses;  // None of these may be freed until it has run.
    std::vector<Point> after;
};

// A stream's steps. Events keep a lane alive after its stream is destroyed.
struct Lane {
    Device* device;
    bool blocking;  // Ordered with the null stream.
    std::deque<Step> steps;
    uint64_t done = 0;
};

std::shared_ptr<Lane> newLane(Device& device, bool blocking);

// Returns the lane of a stream of the current device. Null stands for the null stream.
std::shared_ptr<Lane> laneOf(const void* stream);

// Likewise, but under another context this is an error that the caller may mend, and no violation.
std::shared_ptr<Lane> laneIfCurrent(const void* stream);

Point enqueue(const std::shared_ptr<Lane>& lane, Step step);

void dropWork(Device& device);

void* createStream(bool blocking);
void destroyStream(const void* stream);
void synchronizeStream(const void* stream);
void synchronizeDevice();
void waitForEvent(const void* stream, const void* event, unsigned flags);

// A wait for an event that does not sleep keeps a core busy, as any wait for a stream does.
void* createEvent(bool timed, bool sleeps);
void destroyEvent(const void* event);
void recordEvent(const void* event, const void* stream);
void queryEvent(const void* event);
void synchronizeEvent(const void* event);
float elapsedTime(const void* start, const void* end);

}  // namespace sim
