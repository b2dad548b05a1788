#include "core/graphs.h"

#include <algorithm>

#include "core/memory.h"

namespace sim {
namespace {

struct Work : Object {
    std::vector<Step> steps;
};

struct Node : Object {
    static constexpr const char* kind = "graph node";
    std::string describe() const override { return ""; }

    uintptr_t graph = 0;
    size_t index = 0, dependencies = 0;
    std::vector<size_t> dependents;
};

struct Graph : Work {
    static constexpr const char* kind = "graph";
    std::string describe() const override { return kind; }

    std::vector<std::shared_ptr<Node>> nodes;  // One for each step.
};

struct Executable : Work {
    static constexpr const char* kind = "executable graph";
    std::string describe() const override { return kind; }

    Point lastLaunch;
};

// Of the nodes that are ready, the one added last goes first, so a missing dependency gives wrong data.
std::vector<Step> inOrder(const Graph& graph) {
    std::vector<size_t> waiting;
    std::set<size_t> ready;
    for (auto& node : graph.nodes) {
        waiting.push_back(node->dependencies);
        if (node->dependencies == 0) ready.insert(node->index);
    }
    std::vector<Step> steps;
    while (!ready.empty()) {
        size_t next = ready.extract(std::prev(ready.end())).value();
        steps.push_back(graph.steps[next]);
        for (size_t dependent : graph.nodes[next]->dependents) {
            if (--waiting[dependent] == 0) ready.insert(dependent);
        }
    }
    return steps;
}

void checkUsesAreLive(const Work& work) {
    for (const Step& step : work.steps) {
        for (auto& used : step.uses) {
            auto found = objects.find(used->handle);
            require(found != objects.end() && found->second == used, "a node's memory or module is gone");
        }
    }
}

}  // namespace

void* createGraph(unsigned flags) {
    require(flags == 0, "the flags must be 0");
    return add(std::make_shared<Graph>(), current());
}

void destroyGraph(const void* handle) {
    auto graph = find<Graph>(handle);
    for (auto& node : graph->nodes) objects.erase(node->handle);
    objects.erase(graph->handle);
}

void* addNode(const void* handle, const std::vector<const void*>& dependencies, Step step) {
    auto graph = find<Graph>(handle);
    std::set<std::shared_ptr<Node>> earlier;
    for (const void* dependency : dependencies) {
        auto found = find<Node>(dependency);
        require(found->graph == graph->handle, "a dependency belongs to another graph");
        require(earlier.insert(found).second, "a dependency is given twice");
    }
    auto node = std::make_shared<Node>();
    node->graph = graph->handle;
    node->index = graph->nodes.size();
    node->dependencies = earlier.size();
    for (auto& dependency : earlier) dependency->dependents.push_back(node->index);
    graph->nodes.push_back(node);
    graph->steps.push_back(std::move(step));
    return add(node, current());
}

Step fillingRows(void* to, unsigned value, unsigned elementSize, size_t width, size_t height) {
    require(elementSize == 1 || elementSize == 2 || elementSize == 4, "the element's size must be 1, 2 or 4");
    require(uint64_t(value) >> 8 * elementSize == 0, "the value does not fit in an element");
    require(width > 0 && height == 1, "only one row, which is not empty, is simulated");
    return filling(to, value, elementSize, width);
}

void* instantiate(const void* handle, unsigned long long flags) {
    auto graph = find<Graph>(handle);
    require(flags == 0, "the flags are not simulated");
    checkUsesAreLive(*graph);
    auto executable = std::make_shared<Executable>();
    executable->steps = inOrder(*graph);
    return add(executable, current());
}

void launchGraph(const void* handle, const void* stream) {
    auto executable = find<Executable>(handle);
    auto lane = laneOf(stream);
    checkUsesAreLive(*executable);
    // Launches of one executable follow each other, on whatever streams.
    enqueue(lane, {nullptr, {}, {executable->lastLaunch}});
    for (const Step& step : executable->steps) enqueue(lane, step);
    executable->lastLaunch = enqueue(lane, {nullptr, {executable}, {}});
}

void destroyExecutable(const void* handle) {
    auto executable = find<Executable>(handle);
    require(executable->queuedUses == 0, "a launch of the graph is still queued");
    objects.erase(executable->handle);
}

bool isInAGraph(const Object& object) {
    for (auto& [handle, live] : objects) {
        auto work = std::dynamic_pointer_cast<Work>(live);
        if (!work || work->lost) continue;
        for (const Step& step : work->steps) {
            auto isIt = [&](auto& used) { return used.get() == &object; };
            if (std::any_of(step.uses.begin(), step.uses.end(), isIt)) return true;
        }
    }
    return false;
}

}  // namespace sim
