package org.joffload.tests.support;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BOOLEAN;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The controls of a simulated driver in this process; see tests/simulator. */
@SuppressWarnings("restricted")
public final class Simulator {
    private final SymbolLookup library;

    Simulator(Path file) {
        library = SymbolLookup.libraryLookup(file, Arena.global());
        // A test's standard output belongs to Surefire.
        if (library.find("simNotePrinting").isPresent()) {
            call("simNotePrinting", FunctionDescriptor.ofVoid());
        }
    }

    public long lastCall(String function) {
        return (long) call(
                "simLastCall",
                FunctionDescriptor.of(JAVA_LONG, ADDRESS),
                Arena.ofAuto().allocateFrom(function));
    }

    /** Returns how often each function was called during an action, apart from those that were not. */
    public Map<String, Long> callsDuring(Runnable action) {
        Map<String, Long> before = counts();
        action.run();
        Map<String, Long> during = counts();
        before.forEach((name, count) -> during.merge(name, -count, Long::sum));
        during.values().removeIf(count -> count == 0);
        return during;
    }

    /** Makes a function fail once, after some calls that succeed. An empty name stands for any function. */
    public void fail(String function, int code, int skip) {
        call(
                "simFail",
                FunctionDescriptor.ofVoid(ADDRESS, JAVA_INT, JAVA_INT),
                Arena.ofAuto().allocateFrom(function),
                code,
                skip);
    }

    public void reset() {
        call("simReset", FunctionDescriptor.ofVoid());
    }

    public String lastImage() {
        return text("simLastImage");
    }

    public String takeNotes() {
        return text("simTakeNotes");
    }

    public String takeViolations() {
        return text("simTakeViolations");
    }

    /**
     * What the runs of a kernel have executed. Instructions count once for each warp that runs them, and atomics once for
     * each thread.
     */
    public record Counts(
            long launches, long warps, long instructions, long fp64, long atomics, Traffic loaded, Traffic stored) {}

    /**
     * Accesses to global memory, apart from atomics. Bytes count for each thread, and a sector of 32 bytes counts once
     * for each access of a warp that touches it.
     */
    public record Traffic(long bytes, long sectors) {}

    /** Returns and forgets the counts of each kernel, by its symbol. Only CUDA has them. */
    public Map<String, Counts> takeKernelCounts() {
        Map<String, Counts> counts = new TreeMap<>();
        text("simTakeKernelCounts").lines().map(line -> line.split(" ", -1)).forEach(fields -> {
            long[] values = Stream.of(fields).skip(1).mapToLong(Long::parseLong).toArray();
            Traffic loaded = new Traffic(values[5], values[6]);
            Traffic stored = new Traffic(values[7], values[8]);
            counts.put(fields[0], new Counts(values[0], values[1], values[2], values[3], values[4], loaded, stored));
        });
        return counts;
    }

    /** Runs kernels in which threads return before a barrier, or meet at different ones, as CUDA's hardware allows. */
    public void withLooseBarriers(Runnable action) {
        call("simLooseBarriers", FunctionDescriptor.ofVoid(JAVA_BOOLEAN), true);
        try {
            action.run();
        } finally {
            call("simLooseBarriers", FunctionDescriptor.ofVoid(JAVA_BOOLEAN), false);
        }
    }

    public String liveObjects() {
        return text("simLiveObjects");
    }

    public void assertClean() {
        String leaked = liveObjects();
        reset();
        assertThat(takeViolations()).as("what the simulated driver saw").isEmpty();
        assertThat(leaked).as("what is left in the simulated driver").isEmpty();
    }

    /** Calls one of the driver's own functions, whose arguments are ints, longs and segments. */
    public int driver(String function, Object... arguments) {
        MemoryLayout[] layouts = Stream.of(arguments)
                .map(argument ->
                        argument instanceof Integer ? JAVA_INT : argument instanceof Long ? JAVA_LONG : ADDRESS)
                .toArray(MemoryLayout[]::new);
        return (int) call(function, FunctionDescriptor.of(JAVA_INT, layouts), arguments);
    }

    private Map<String, Long> counts() {
        Map<String, Long> counts = new TreeMap<>();
        text("simCallCounts")
                .lines()
                .map(line -> line.split(" ", -1))
                .forEach(line -> counts.put(line[0], Long.valueOf(line[1])));
        return counts;
    }

    private String text(String function) {
        return ((MemorySegment) call(function, FunctionDescriptor.of(ADDRESS)))
                .reinterpret(Integer.MAX_VALUE)
                .getString(0);
    }

    private Object call(String function, FunctionDescriptor signature, Object... arguments) {
        try {
            return Linker.nativeLinker()
                    .downcallHandle(library.findOrThrow(function), signature)
                    .invokeWithArguments(arguments);
        } catch (Throwable e) {
            throw new IllegalStateException(e);
        }
    }
}
