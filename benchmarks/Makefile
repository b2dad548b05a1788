# Builds the peers' C programs and the do-nothing CUDA driver. scripts/bench calls it.
OUT := target/programs
CFLAGS := -O3 -Wall -Wextra -Werror
HEADERS := $(wildcard src/main/c/*.h)

all: $(addprefix $(OUT)/,opencl_kernels openmp_kernels)

$(OUT):
	mkdir -p $@

$(OUT)/opencl_%: src/main/c/opencl_%.c $(HEADERS) | $(OUT)
	$(CC) $(CFLAGS) -o $@ $< -l:libOpenCL.so.1

# With errno, no loop that takes a square root is vectorised.
$(OUT)/openmp_kernels: src/main/c/openmp_kernels.c $(HEADERS) | $(OUT)
	$(CC) $(CFLAGS) -march=native -fno-math-errno -fopenmp -o $@ $< -lm
