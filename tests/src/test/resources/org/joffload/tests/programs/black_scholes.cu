// European options, in double.
#define _USE_MATH_DEFINES
#include <cmath>
#include <math_constants.h>
#include "common/check.h"

struct __align__(16) Market {
    double rate;
    double volatility;
};

__host__ __device__ inline double cumulativeNormal(double x) { return 0.5 * erfc(-x * M_SQRT1_2); }

__host__ __device__ double callPrice(double spot, double strike, double years, const Market& m, double* d1) {
    double spread = m.volatility * sqrt(years);
    *d1 = (log(spot / strike) + (m.rate + 0.5 * pow(m.volatility, 2)) * years) / spread;
    return spot * cumulativeNormal(*d1) - strike * exp(-m.rate * years) * cumulativeNormal(*d1 - spread);
}

// The x of a price is the call's, and the y the put's.
__global__ void priceOptions(double2* prices, double* delta, double* vega, const double* spot, const double* strike,
                             const double* years, Market market, long count) {
    for (long i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += blockDim.x * gridDim.x) {
        double d1, call = callPrice(spot[i], strike[i], years[i], market, &d1);
        prices[i] = make_double2(call, call - spot[i] + strike[i] * std::exp(-market.rate * years[i]));
        delta[i] = normcdf(d1);
        vega[i] = spot[i] * std::sqrt(years[i]) * exp(-0.5 * d1 * d1) * rsqrt(2 * CUDART_PI);
    }
}

static double* between(double low, double high, long count) {
    double* values = managedArray<double>(count);
    for (long i = 0; i < count; i++) values[i] = low + (high - low) * rand() / RAND_MAX;
    return values;
}

int main() {
    const long count = 400000;
    const Market market = {0.02, 0.3};
    double *spot = between(5, 30, count), *strike = between(1, 100, count), *years = between(0.25, 10, count);
    double2* prices = managedArray<double2>(count);

    priceOptions<<<480, 128>>>(prices, managedArray<double>(count), managedArray<double>(count), spot, strike, years,
                               market, count);
    gpuCheck(cudaDeviceSynchronize());
    double d1;
    printf("error of the first: %e\n", std::abs(prices[0].x - callPrice(spot[0], strike[0], years[0], market, &d1)));
}
