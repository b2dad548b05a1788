// Graphs and their executable forms. A node is a step that was checked, and took its arguments, when it was added.
#pragma once

#include "core/streams.h"

namespace sim {

void* createGraph(unsigned flags);
void destroyGraph(const void* graph);

// Adds a step after the nodes in `dependencies`, and returns its handle.
void* addNode(const void* graph, const std::vector<const void*>& dependencies, Step step);

template <class Node>
Node addNode(const void* graph, const Node* dependencies, size_t count, Step step) {
    require(dependencies || count == 0, "the dependencies are null");
    std::vector<const void*> earlier(dependencies, dependencies + count);
    return static_cast<Node>(addNode(graph, earlier, std::move(step)));
}

// The step of a memset node.
Step fillingRows(void* to, unsigned value, unsigned elementSize, size_t width, size_t height);

void* instantiate(const void* graph, unsigned long long flags);
void launchGraph(const void* executable, const void* stream);
void destroyExecutable(const void* executable);

// Returns whether a live graph or executable has a node that uses the object.
bool isInAGraph(const Object& object);

}  // namespace sim
