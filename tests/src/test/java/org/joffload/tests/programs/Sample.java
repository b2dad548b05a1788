package org.joffload.tests.programs;

import static java.util.Objects.requireNonNull;

import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.joffload.Program;

/**
 * A whole CUDA program.
 *
 * @param file its source, among this package's resources
 * @param check runs its kernels, and compares the results with those of plain Java
 * @param onDemand the template instances and overloads that the check asks for
 */
record Sample(String file, Consumer<Program> check, List<String> onDemand) {
    static final List<Sample> ALL = List.of(
            of("heat2d.cu", Stencils::heat),
            of("stencil3d.cu", Stencils::star),
            of("convolution.cu", Stencils::convolution),
            of("jacobi_hip.cu", Stencils::jacobi),
            of("ragged_rows.cu", Stencils::raggedRows),
            of("bfs.cu", Searches::breadthFirst),
            of("needleman_wunsch.cu", Searches::alignment),
            of("scan.cu", Sorts::scan),
            of("radix_sort.cu", Sorts::radixPass),
            of("bitonic_sort.cu", Sorts::bitonic),
            of("compact.cu", Sorts::compaction, "compact<MultipleOf>"),
            of("histogram.cu", Reductions::histogram),
            of("reduce_volatile.cu", Reductions::volatileLastWarp, "sumUnrolled<128>"),
            of("reduce_groups.cu", Reductions::groups),
            of("gemm.cu", Matrices::gemm, "gemm<float, 16>", "gemm<double, 8>"),
            of("transpose.cu", Matrices::transpose, "fill(int*, int)", "fill(float*, int)"),
            of("spmv.cu", Matrices::sparseTimesVector),
            of("softmax.cu", Learning::softmax, "softmax_kernel<true>"),
            of("layer_norm.cu", Learning::layerNorm),
            of("kmeans.cu", Learning::kMeans),
            of("nbody.cu", Simulations::nBody),
            of("black_scholes.cu", Simulations::blackScholes),
            of("monte_carlo.cu", Simulations::monteCarlo),
            of("half_bias_relu.cu", ShortFloats::half),
            of("bf16_rms_norm.cu", ShortFloats::bfloat16, "rms_norm<__nv_bfloat16>"));

    private static Sample of(String file, Consumer<Program> check, String... onDemand) {
        return new Sample(file, check, List.of(onDemand));
    }

    Path path() throws URISyntaxException {
        return Path.of(requireNonNull(Sample.class.getResource(file), file).toURI());
    }
}
