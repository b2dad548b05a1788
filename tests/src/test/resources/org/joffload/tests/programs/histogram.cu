// Counts the bytes of a text, four at a time, in a private histogram for each block.
#include <iostream>
#include <map>
#include <string>

#define NUM_BINS 256

namespace {

// Selects the device before main starts, and ends the process if there is none.
struct DeviceGuard {
    DeviceGuard() {
        if (cudaSetDevice(0) != cudaSuccess) {
            std::cerr << "no CUDA device\n";
            std::abort();
        }
    }
    ~DeviceGuard() { cudaDeviceSynchronize(); }
} guard;

const std::map<std::string, std::string> kTexts = {{"short", "abracadabra"}, {"long", std::string(100001, 'z')}};

}  // namespace

__global__ void histogram256(const unsigned char* bytes, size_t size, unsigned int* bins) {
    __shared__ unsigned int s_bins[NUM_BINS];
    for (int b = threadIdx.x; b < NUM_BINS; b += blockDim.x) s_bins[b] = 0u;
    __syncthreads();

    const size_t first = blockIdx.x * (size_t)blockDim.x + threadIdx.x;
    const uchar4* words = reinterpret_cast<const uchar4*>(bytes);
    for (size_t i = first; i < size / 4; i += blockDim.x * gridDim.x) {
        const uchar4 w = words[i];
        atomicAdd(s_bins + w.x, 1);
        atomicAdd(s_bins + w.y, 1);
        atomicAdd(s_bins + w.z, 1);
        atomicAdd(s_bins + w.w, 1);
    }
    if (first < size % 4) atomicAdd(&s_bins[bytes[size - 1 - first]], 1);
    __syncthreads();

    for (int b = threadIdx.x; b < NUM_BINS; b += blockDim.x)
        if (s_bins[b]) atomicAdd(&bins[b], s_bins[b]);
}

int main() try {
    for (const auto& [name, text] : kTexts) {
        unsigned char* bytes;
        unsigned int* bins;
        cudaMallocManaged(&bytes, text.size());
        cudaMallocManaged(&bins, NUM_BINS * sizeof *bins);
        cudaMemset(bins, 0, NUM_BINS * sizeof *bins);
        text.copy(reinterpret_cast<char*>(bytes), text.size());
        histogram256<<<32, 128>>>(bytes, text.size(), bins);
        if (cudaError_t error = cudaDeviceSynchronize()) throw std::runtime_error(cudaGetErrorName(error));
        std::cout << name << ": " << bins['a'] << " times 'a'\n";
    }
} catch (const std::exception& e) {
    std::cerr << e.what() << '\n';
    return 1;
}
