package org.joffload.benchmarks.calls;

import java.util.stream.Stream;
import org.joffload.DataRegion;
import org.joffload.Grid;
import org.joffload.Kernel;
import org.joffload.Mapping;
import org.joffload.Offload;
import org.joffload.benchmarks.JmhContender;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** Our {@code run} on arrays. If {@code present} is set, a region holds them, and {@code others} more. */
@State(Scope.Thread)
public class RunBenchmark {
    private final int items = Integer.getInteger("items", Saxpy.ITEMS);
    private final Kernel kernel =
            Offload.load(Saxpy.image(JmhContender.property("language"))).kernel("saxpy");
    private final Grid grid = Grid.of(items);
    private final float[] x = Saxpy.ones(items);
    private final float[] y = new float[items];
    private final DataRegion region = Offload.device().map(mappings());
    private long launches;

    /** JMH calls this. */
    public RunBenchmark() {}

    /** Launches and waits. */
    @Benchmark
    public void run() {
        kernel.run(grid, items, 1f, x, y);
        launches++;
    }

    /** Checks the result. */
    @TearDown
    public void check() {
        region.close();
        Saxpy.check(y, launches);
    }

    private Mapping[] mappings() {
        Stream<Mapping> own = Boolean.getBoolean("present") ? Stream.of(Mapping.to(x), Mapping.toFrom(y)) : Stream.of();
        Stream<Mapping> others = Stream.generate(() -> Mapping.to(new float[1])).limit(Integer.getInteger("others", 0));
        return Stream.concat(own, others).toArray(Mapping[]::new);
    }
}
