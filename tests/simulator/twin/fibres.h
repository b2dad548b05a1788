// Runs the threads of one block. A fibre runs threads in a plain loop until one waits; another fibre then takes over.
#pragma once

#include "twin/abi.h"

namespace sim {

// Returns false if a thread trapped.
bool runBlock(SimTwin& twin, const SimKernel& kernel, void* const* arguments);

// For the running thread to call.
void waitAtBarrier();
void waitForStep();  // Until each other thread has come to such a step too, or to a barrier or its end.
void abandonBlock();

}  // namespace sim
