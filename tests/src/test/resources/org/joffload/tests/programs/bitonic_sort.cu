// Sorts each row of a table in shared memory. Rows are padded to a power of two with keys that sort last.
#include <cfloat>
#include <cstdio>
#include <cstdlib>
#include <limits>

enum class Order : int { Ascending, Descending };

template <typename T>
__device__ void exchange(T& a, T& b) {
    T t = a;
    a = b;
    b = t;
}

__global__ static void sortRows(float* table, unsigned length, Order order) {
    extern __shared__ float keys[];
    float* row = table + blockIdx.x * length;
    const unsigned t = threadIdx.x;
    const bool up = order == Order::Ascending;

    keys[t] = t < length ? row[t] : up ? FLT_MAX : -FLT_MAX;
    __syncthreads();
    for (unsigned size = 2; size <= blockDim.x; size *= 2) {
        for (unsigned stride = size / 2; stride > 0; stride /= 2) {
            unsigned partner = t ^ stride;
            if (partner > t && (keys[t] > keys[partner]) == (((t & size) == 0) == up)) exchange(keys[t], keys[partner]);
            __syncthreads();
        }
    }
    if (t < length) row[t] = keys[t];
}

static unsigned nextPowerOfTwo(unsigned n) { return n <= 1 ? 1 : 2 * nextPowerOfTwo((n + 1) / 2); }

constexpr unsigned kRows = 64, kLength = 300;
static const unsigned kThreads = nextPowerOfTwo(kLength);
float table[kRows][kLength];

int main() {
    for (auto& row : table)
        for (float& key : row) key = std::rand();
    float* d_table;
    cudaMalloc(&d_table, sizeof(table));
    cudaMemcpy(d_table, table, sizeof(table), cudaMemcpyDefault);
    sortRows<<<kRows, kThreads, kThreads * sizeof(float)>>>(d_table, kLength, Order::Ascending);
    cudaMemcpy(table, d_table, sizeof(table), cudaMemcpyDefault);

    float previous = std::numeric_limits<float>::lowest();
    for (float key : table[0]) {
        if (key < previous) return std::puts("not sorted"), 1;
        previous = key;
    }
}
