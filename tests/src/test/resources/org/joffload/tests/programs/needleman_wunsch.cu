/* Global alignment of two DNA strings. A launch fills one anti-diagonal of tiles, and a block one tile. */
#include <stdio.h>
#include <string.h>
#include <assert.h>

#define TILE 16
#define MAX3(a, b, c) ((a) > (b) ? ((a) > (c) ? (a) : (c)) : ((b) > (c) ? (b) : (c)))

typedef struct {
    int match, mismatch, gap;
} scoring_t;

FILE* report = stdout;

__device__ __host__ static int similarity(char a, char b, const scoring_t* s) {
    return a == b ? s->match : s->mismatch;
}

extern "C" {

__global__ void fill_tiles(const char* a, int rows, const char* b, int cols, int* score, scoring_t s, int diagonal) {
    __shared__ int t[TILE + 1][TILE + 1];
    int top = blockIdx.x * TILE, left = (diagonal - (int)blockIdx.x) * TILE;
    int k = threadIdx.x, stride = cols + 1;
    if (top >= rows || left < 0 || left >= cols) return;
    assert(blockDim.x == TILE);

    if (k == 0) t[0][0] = score[top * stride + left];
    if (left + k < cols) t[0][k + 1] = score[top * stride + left + k + 1];
    if (top + k < rows) t[k + 1][0] = score[(top + k + 1) * stride + left];
    __syncthreads();

    for (int wave = 0; wave < 2 * TILE - 1; wave++) {
        int j = wave - k;
        if (j >= 0 && j < TILE && top + k < rows && left + j < cols) {
            t[k + 1][j + 1] =
                MAX3(t[k][j] + similarity(a[top + k], b[left + j], &s), t[k][j + 1] + s.gap, t[k + 1][j] + s.gap);
            score[(top + k + 1) * stride + left + j + 1] = t[k + 1][j + 1];
        }
        __syncthreads();
    }
}

int align(const char* first, const char* second) {
    int rows = strlen(first), cols = strlen(second), i, *score;
    int down = (rows + TILE - 1) / TILE, across = (cols + TILE - 1) / TILE;
    scoring_t s = {2, -1, -2};
    char *a, *b;
    if (cudaMallocManaged(&score, (rows + 1) * (cols + 1) * sizeof(int))) return 0;
    cudaMallocManaged(&a, rows);
    cudaMallocManaged(&b, cols);
    memcpy(a, first, rows);
    memcpy(b, second, cols);
    for (i = 0; i <= rows; i++) score[i * (cols + 1)] = i * s.gap;
    for (i = 0; i <= cols; i++) score[i] = i * s.gap;
    for (i = 0; i < down + across - 1; i++) fill_tiles<<<down, TILE>>>(a, rows, b, cols, score, s, i);
    cudaDeviceSynchronize();
    return score[rows * (cols + 1) + cols];
}

} /* extern "C" */

#if 0
The first version filled the table on the host; it's { far too slow.
#endif

int main(void) {
    fprintf(report, "score %d\n", align("GATTACAGATTACAGATTACA", "GCATGCTTACAGGATACA"));
    return 0;
}
