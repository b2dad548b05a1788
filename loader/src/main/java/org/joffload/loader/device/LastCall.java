package org.joffload.loader.device;

import java.lang.foreign.MemorySegment;
import org.joffload.Argument;
import org.joffload.Grid;
import org.joffload.Mapping;
import org.jspecify.annotations.Nullable;

/**
 * A kernel's last checked call. Loops mostly repeat it with other numbers at most, and then nothing else needs to be
 * checked, looked up or packed again.
 */
final class LastCall {
    private final ManagedKernel kernel;
    private final Grid grid;
    private final @Nullable Object[] arguments;
    private final PackedLaunch launch;

    /** Any host data is held by a region. */
    LastCall(ManagedKernel kernel, Grid grid, @Nullable Object[] arguments, PackedLaunch launch) {
        this.kernel = kernel;
        this.grid = grid;
        this.arguments = arguments.clone();
        this.launch = launch;
    }

    /** Returns whether the same objects are sure to mean the same later. A segment's arena can close, for one. */
    static boolean canRepeat(@Nullable Object[] arguments) {
        for (Object argument : arguments) {
            if (argument instanceof MemorySegment || argument instanceof Mapping || argument instanceof Argument) {
                return false;
            }
        }
        return true;
    }

    /** Returns null if the call differs in more than its numbers, or has anything to be refused for. */
    @SuppressWarnings("ReferenceEquality")
    @Nullable
    PackedLaunch repeat(Grid newGrid, @Nullable Object[] newArguments) {
        if (newArguments.length != arguments.length
                || (newGrid != grid && !grid.equals(newGrid))
                || !launch.isUsable()) {
            return null;
        }
        byte[] values = null;
        for (int index = 0; index < arguments.length; index++) {
            Object last = arguments[index];
            Object given = newArguments[index];
            if (given == last || (last instanceof Number && last.equals(given) && !isNaN(last))) {
                continue;
            }
            if (!(last instanceof Number) || !(given instanceof Number)) {
                return null;
            }
            if (values == null) {
                values = launch.copyOfValues();
            }
            try {
                kernel.layout().putNumber(values, index, given);
            } catch (ArgumentMismatch e) {
                return null;
            }
        }
        return values == null ? launch : launch.withValues(values);
    }

    /** All NaNs are equal, whatever their bits. */
    private static boolean isNaN(Object number) {
        return (number instanceof Float single && single.isNaN()) || (number instanceof Double wide && wide.isNaN());
    }
}
