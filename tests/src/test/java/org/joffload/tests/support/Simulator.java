package org.joffload.tests.support;

import static java.lang.foreign.ValueLayout.ADDRESS;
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
