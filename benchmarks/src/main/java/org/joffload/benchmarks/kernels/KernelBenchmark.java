package org.joffload.benchmarks.kernels;

import java.util.List;
import org.joffload.DataRegion;
import org.joffload.Kernel;
import org.joffload.KernelImage;
import org.joffload.Launch;
import org.joffload.Mapping;
import org.joffload.Offload;
import org.joffload.benchmarks.JmhContender;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** One run of a kernel on our device, with its data already there. */
@State(Scope.Thread)
public class KernelBenchmark {
    private final DataRegion region;
    private final Launch launch;

    /** Runs the kernel once and checks the result. */
    public KernelBenchmark() {
        Problem problem = Problem.named(JmhContender.property("kernel"));
        Kernel kernel = Offload.load(image(JmhContender.property("form"))).kernel(problem.kernel());
        Object[] arguments = problem.arguments().toArray();
        List<Object> arrays = problem.arguments().stream()
                .filter(argument -> Problem.memory(argument).isPresent())
                .toList();
        region = Offload.device().map(arrays.stream().map(Mapping::to).toArray(Mapping[]::new));
        launch = kernel.bind(problem.grid(), arguments);
        launch.run();
        arrays.forEach(region::updateHost);
        problem.check();
    }

    /** Runs the kernel and waits. */
    @Benchmark
    public void run() {
        launch.run();
    }

    /** Until now, the region must not be taken for forgotten. */
    @TearDown
    public void close() {
        region.close();
    }

    private static KernelImage image(String form) {
        return switch (form) {
            case "cuda" -> KernelImage.resource(KernelBenchmark.class, "kernels.cu");
            case "java" -> KernelImage.java(JavaKernels.class);
            case "unchecked" -> KernelImage.java(JavaKernels.class).unchecked();
            default -> throw new IllegalArgumentException("there is no form " + form);
        };
    }
}
