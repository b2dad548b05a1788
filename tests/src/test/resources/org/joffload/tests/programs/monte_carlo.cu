// Estimates pi from random points. The last block to finish works out the answer.
#include <cinttypes>
#include <cstdint>
#include <cstdio>
#include <ctime>

typedef unsigned long long u64;

// A linear congruential generator modulo 2^64, of which only the high bits are used.
class Generator {
    static constexpr uint64_t kMultiplier = 6364136223846793005ULL;
    uint64_t state, increment;

  public:
    __host__ __device__ Generator(uint64_t seed, uint32_t stream) : state(seed), increment(2ULL * stream + 1) {
        next();
    }

    static Generator fromClock() { return Generator(std::time(nullptr), 0); }

    __host__ __device__ uint32_t next() {
        state = state * kMultiplier + increment;
        return uint32_t(state >> 32);
    }

    friend void dump(const Generator& g) { std::printf("state %" PRIx64 "\n", g.state); }
};

Generator seeds = Generator::fromClock();

__device__ u64 hits = 0;
__device__ unsigned blocksDone = 0;
__device__ double estimate;

__global__ void throwDarts(uint64_t seed, int players, int dartsEach) {
    const int id = blockIdx.x * blockDim.x + threadIdx.x;
    if (id < players) {
        Generator random(seed, id);
        u64 mine = 0;
        for (int i = 0; i < dartsEach; ++i) {
            // Coordinates are fractions of 2^32, so that every device counts the same darts.
            const uint32_t x = random.next(), y = random.next();
            mine += u64(__umulhi(x, x)) + __umulhi(y, y) <= UINT32_MAX;
        }
        atomicAdd(&hits, mine);
    }
    __threadfence();
    __syncthreads();
    if (threadIdx.x == 0 && atomicInc(&blocksDone, gridDim.x - 1) == gridDim.x - 1)
        estimate = 4.0 * __ull2double_rn(atomicAdd(&hits, 0ULL)) / players / dartsEach;
}

int main() {
    dump(seeds);
    throwDarts<<<256, 256>>>(seeds.next(), 256 * 256, 1000);
    double pi = 0;
    cudaError_t status = cudaMemcpyFromSymbol(&pi, estimate, sizeof(pi));
    std::printf("%s: pi is about %.6f\n", cudaGetErrorName(status), pi);
}
