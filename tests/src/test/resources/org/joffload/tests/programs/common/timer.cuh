#pragma once

#include "check.h"

class GpuTimer {
  public:
    GpuTimer() {
        gpuCheck(cudaEventCreate(&start_));
        gpuCheck(cudaEventCreate(&stop_));
    }
    GpuTimer(const GpuTimer&) = delete;
    ~GpuTimer() {
        cudaEventDestroy(start_);
        cudaEventDestroy(stop_);
    }

    void start(cudaStream_t stream = 0) { cudaEventRecord(start_, stream); }
    float stop(cudaStream_t stream = 0);

  private:
    cudaEvent_t start_, stop_;
};

inline float GpuTimer::stop(cudaStream_t stream) {
    float ms = 0;
    cudaEventRecord(stop_, stream);
    cudaEventSynchronize(stop_);
    cudaEventElapsedTime(&ms, start_, stop_);
    return ms;
}
