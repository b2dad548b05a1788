package org.joffload.loader.device;

import static java.util.Objects.requireNonNull;

import java.lang.foreign.MemorySegment;
import org.joffload.Argument;
import org.joffload.Grid;
import org.joffload.Mapping;
import org.jspecify.annotations.Nullable;

/**
 * A kernel's checked call. Loops mostly repeat it with other numbers at most, and then nothing else needs to be checked,
 * looked up or packed again.
 */
@SuppressWarnings("ReferenceEquality")
final class LastCall {
    private final ParameterLayout layout;
    private final Grid grid;
    private final @Nullable Object[] arguments;
    private final PackedLaunch launch;
    private final @Nullable CallMapping mapping;

    LastCall(
            ParameterLayout layout,
            Grid grid,
            @Nullable Object[] arguments,
            PackedLaunch launch,
            @Nullable CallMapping mapping) {
        this.layout = layout;
        this.grid = grid;
        this.arguments = arguments.clone();
        this.launch = launch;
        this.mapping = mapping;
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

    /** Returns null unless the call has private copies. */
    @Nullable
    CallMapping mapping() {
        return mapping;
    }

    /** Returns whether another call differs in its numbers at most, and all memory is still open. */
    boolean isLike(Grid newGrid, @Nullable Object[] newArguments) {
        if (newArguments.length != arguments.length) {
            return false;
        }
        for (int index = 0; index < arguments.length; index++) {
            Object last = arguments[index];
            Object given = newArguments[index];
            if (given != last && !(last instanceof Number && given instanceof Number)) {
                return false;
            }
        }
        return (newGrid == grid || grid.equals(newGrid)) && launch.isUsable();
    }

    /** Returns the launch for a call that {@link #isLike} this, or null if one of its numbers is to be refused. */
    @Nullable
    PackedLaunch repeat(@Nullable Object[] newArguments) {
        byte[] values = null;
        for (int index = 0; index < arguments.length; index++) {
            Object last = arguments[index];
            Object given = newArguments[index];
            if (given == last || (requireNonNull(last).equals(given) && !isNaN(last))) {
                continue;
            }
            if (values == null) {
                values = launch.copyOfValues();
            }
            try {
                layout.putNumber(values, index, given);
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
