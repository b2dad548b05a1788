package org.joffload.loader.handles;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.Stream;
import org.joffload.Grid;
import org.joffload.internal.objects.Captures;
import org.joffload.loader.binding.Specialisation;
import org.joffload.loader.image.LambdaImages;
import org.joffload.loader.launch.LoadedKernel;
import org.joffload.loader.launch.PackedLaunch;
import org.joffload.loader.queue.WorkQueue;
import org.jspecify.annotations.Nullable;

/** One lambda on one device, with code for each shape of what it has captured so far. Its callers are inside the gate. */
final class LambdaKernel {
    /** @param inputs for JShell, what the code was translated from */
    private record Code(Specialisation specialisation, Optional<String> inputs) {}

    /** The code for a call, and the values that it has read. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Match(Specialisation code, @Nullable Object[] values) {}

    private final ManagedDevice device;
    private final Class<?> kind;
    // JShell changes a method in place when it is typed again.
    private final boolean canBeRedefined;
    private final ReentrantLock loading = new ReentrantLock();
    private volatile List<Code> known = List.of();

    LambdaKernel(ManagedDevice device, Class<?> kind, Class<?> type) {
        this.device = device;
        this.kind = kind;
        canBeRedefined = type.getPackageName().equals("REPL");
    }

    void run(WorkQueue queue, Grid grid, Object lambda) {
        Object[] arguments = {lambda};
        Match match = match(arguments);
        match.code().run(queue, grid, arguments, match.values());
    }

    PackedLaunch bind(Grid grid, Object lambda) {
        Object[] arguments = {lambda};
        Match match = match(arguments);
        return match.code().bind(grid, arguments, match.values());
    }

    private Match match(Object[] arguments) {
        Match match = canBeRedefined ? null : amongKnown(arguments);
        if (match != null) {
            return match;
        }
        loading.lock();
        try {
            if (canBeRedefined) {
                dropRedefined(arguments);
            }
            return Objects.requireNonNullElseGet(amongKnown(arguments), () -> add(arguments));
        } finally {
            loading.unlock();
        }
    }

    private @Nullable Match amongKnown(Object[] arguments) {
        for (Code code : known) {
            @Nullable Object[] values = code.specialisation().tryToRead(arguments);
            if (values != null) {
                return new Match(code.specialisation(), values);
            }
        }
        return null;
    }

    private void dropRedefined(Object[] arguments) {
        Optional<String> now = currentInputs(arguments[0]);
        known = known.stream()
                .filter(code ->
                        code.inputs().equals(now) || code.specialisation().tryToRead(arguments) == null)
                .toList();
    }

    private Match add(Object[] arguments) {
        Captures captures = new Captures(arguments[0], kind);
        Specialisation code = new Specialisation(
                load(captures, List.of()),
                captures.values(),
                device.open().packed(),
                (capacities, again) -> load(new Captures(requireNonNull(again[0]), kind), capacities));
        // The first reading ties the code to the very classes that it was translated from.
        Match match = new Match(code, code.read(arguments));
        Code added = new Code(code, canBeRedefined ? currentInputs(arguments[0]) : Optional.empty());
        known = Stream.concat(known.stream(), Stream.of(added)).toList();
        return match;
    }

    private Optional<String> currentInputs(Object lambda) {
        return device.images().currentInputs(LambdaImages.of(new Captures(lambda, kind), List.of()), device.plugin());
    }

    private LoadedKernel load(Captures captures, List<Integer> capacities) {
        try {
            return device.loadOnlyKernel(LambdaImages.of(captures, capacities), Optional.of(captures.values()));
        } finally {
            captures.forgetLambda();
        }
    }
}
