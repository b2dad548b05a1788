package org.joffload.examples;

import java.util.Arrays;
import org.joffload.Grid;
import org.joffload.KernelImage;
import org.joffload.Offload;
import org.joffload.Program;

/** The smallest program: {@code y += a * x} on the device that {@code OFFLOAD_DEVICE} selects. */
public final class Saxpy {
    private static final KernelImage CUDA = KernelImage.cuda("""
            __global__ void saxpy(int n, float a, const float* x, float* y) {
                int i = blockIdx.x * blockDim.x + threadIdx.x;
                if (i < n) y[i] += a * x[i];
            }""");
    private static final KernelImage OPENCL = KernelImage.openCl("""
            __kernel void saxpy(int n, float a, __global const float* x, __global float* y) {
                int i = get_global_id(0);
                if (i < n) y[i] += a * x[i];
            }""");

    private Saxpy() {}

    public static void main(String[] args) {
        float[] x = {1, 2, 3};
        float[] y = {10, 20, 30};
        try (Program program = Offload.load(CUDA, OPENCL)) {
            program.kernel("saxpy").run(Grid.of(y.length), y.length, 2f, x, y);
            System.out.println(
                    Arrays.toString(y) + " on " + program.device().info().id());
        }
    }
}
