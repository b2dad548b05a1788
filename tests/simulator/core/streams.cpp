#include "core/streams.h"

#include <algorithm>
#include <ctime>
#include <utility>

#include "core/driver.h"

namespace sim {
namespace {

constexpr int pollsUntilDone = 3;

bool workIsLong;
int busyWaits;

struct Stream : Object {
    static constexpr const char* kind = "stream";
    std::string describe() const override { return kind; }

    std::shared_ptr<Lane> lane;
};

struct Event : Object {
    static constexpr const char* kind = "event";
    std::string describe() const override { return kind; }

    bool timed = false, sleeps = false;
    int polls = 0;
    Point point;
    std::shared_ptr<double> milliseconds;  // Of the latest record; null before the first.
};

constexpr size_t maxQueuedSteps = 1024;

Point endOf(const std::shared_ptr<Lane>& lane) { return {lane, lane->done + lane->steps.size()}; }

Step takeFirst(Lane& lane) {
    Step step = std::move(lane.steps.front());
    lane.steps.pop_front();
    lane.done++;
    for (auto& object : step.uses) object->queuedUses--;
    return step;
}

// Keeps its own stack, since a chain of waits can be as long as the queues.
void reach(const Point& goal) {
    std::vector<Point> goals{goal};
    while (!goals.empty()) {
        if (goals.back().reached()) {
            goals.pop_back();
            continue;
        }
        Lane& lane = *goals.back().lane;
        std::vector<Point>& after = lane.steps.front().after;
        if (!after.empty()) {
            goals.push_back(after.back());
            after.pop_back();
        } else if (Step step = takeFirst(lane); step.run) {
            step.run();
        }
    }
}

std::vector<std::shared_ptr<Lane>> lanesOf(const Device& device) {
    std::vector<std::shared_ptr<Lane>> lanes;
    for (auto& weak : device.lanes) {
        if (auto lane = weak.lock()) lanes.push_back(lane);
    }
    return lanes;
}

// Each reading is at least a microsecond after the one before.
double readClock() {
    static double last;
    timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return last = std::max(last + 1e-3, now.tv_sec * 1e3 + now.tv_nsec * 1e-6);
}

}  // namespace

bool Point::reached() const { return !lane || lane->done >= count; }

std::shared_ptr<Lane> newLane(Device& device, bool blocking) {
    auto& lanes = device.lanes;
    lanes.erase(std::remove_if(lanes.begin(), lanes.end(), [](auto& weak) { return weak.expired(); }), lanes.end());
    auto lane = std::make_shared<Lane>(Lane{&device, blocking, {}});
    lanes.push_back(lane);
    return lane;
}

std::shared_ptr<Lane> laneOf(const void* stream) { return stream ? find<Stream>(stream)->lane : current().nullLane; }

std::shared_ptr<Lane> laneIfCurrent(const void* stream) {
    if (!stream) return laneOf(stream);
    if (vendor::hasContexts && !selected) refuse(Status::invalidContext);
    if (findAnywhere<Stream>(stream)->device != (selected ? selected : &deviceAt(0))) refuse(Status::invalidHandle);
    return laneOf(stream);
}

Point enqueue(const std::shared_ptr<Lane>& lane, Step step) {
    Device& device = *lane->device;
    if (lane == device.nullLane) {
        for (auto& other : lanesOf(device)) {
            if (other->blocking) step.after.push_back(endOf(other));
        }
    } else if (lane->blocking) {
        step.after.push_back(endOf(device.nullLane));
    }
    for (auto& object : step.uses) object->queuedUses++;
    lane->steps.push_back(std::move(step));
    // A driver's ring of commands is finite, and its caller waits for room.
    if (lane->steps.size() > maxQueuedSteps) reach({lane, lane->done + 1});
    return endOf(lane);
}

void dropWork(Device& device) {
    for (auto& lane : lanesOf(device)) {
        while (!lane->steps.empty()) takeFirst(*lane);
    }
}

void* createStream(bool blocking) {
    auto stream = std::make_shared<Stream>();
    stream->lane = newLane(current(), blocking);
    return add(stream, current());
}

void destroyStream(const void* handle) {
    auto stream = find<Stream>(handle);
    // Records and waits use nothing, and are not work.
    for (const Step& step : stream->lane->steps) require(step.uses.empty(), "the stream has queued work");
    objects.erase(stream->handle);
}

void synchronizeStream(const void* stream) {
    auto lane = laneIfCurrent(stream);
    Point end = stream ? endOf(lane) : enqueue(lane, {});
    busyWaits += !end.reached();
    reach(end);
    lane->device->checkSound();
}

void synchronizeDevice() {
    Device& device = current();
    for (auto& lane : lanesOf(device)) reach(endOf(lane));
    device.checkSound();
}

void waitForEvent(const void* stream, const void* event, unsigned flags) {
    require(flags == 0, "the flags must be 0");
    enqueue(laneOf(stream), {nullptr, {}, {findAnywhere<Event>(event)->point}});
}

void* createEvent(bool timed, bool sleeps) {
    auto event = std::make_shared<Event>();
    event->timed = timed;
    event->sleeps = sleeps;
    return add(event, current());
}

void destroyEvent(const void* event) { objects.erase(find<Event>(event)->handle); }

void recordEvent(const void* handle, const void* stream) {
    auto event = find<Event>(handle);
    auto time = std::make_shared<double>();
    event->point = enqueue(laneOf(stream), {[time] { *time = readClock(); }, {}, {}});
    event->milliseconds = time;
    event->polls = 0;
}

void queryEvent(const void* handle) {
    auto event = find<Event>(handle);
    if (!event->point.reached() && (workIsLong || ++event->polls < pollsUntilDone)) refuse(Status::notReady);
    reach(event->point);
    event->device->checkSound();
}

void synchronizeEvent(const void* handle) {
    auto event = find<Event>(handle);
    busyWaits += !event->sleeps && !event->point.reached();
    reach(event->point);
    event->device->checkSound();
}

float elapsedTime(const void* start, const void* end) {
    auto first = find<Event>(start), second = find<Event>(end);
    if (!first->timed || !second->timed) violate(Status::invalidHandle, "an event was created without timing");
    if (!first->milliseconds || !second->milliseconds) violate(Status::invalidHandle, "an event was never recorded");
    if (!first->point.reached() || !second->point.reached()) refuse(Status::notReady);
    return float(*second->milliseconds - *first->milliseconds);
}

extern "C" int simSetLongWork(int isLong) {
    return call(__func__, Needs::nothing, [&] { workIsLong = isLong; });
}

extern "C" int simTakeBusyWaits() {
    int taken = 0;
    call(__func__, Needs::nothing, [&] { taken = std::exchange(busyWaits, 0); });
    return taken;
}

}  // namespace sim
