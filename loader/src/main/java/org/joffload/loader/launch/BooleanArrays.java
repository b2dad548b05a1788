package org.joffload.loader.launch;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import org.joffload.spi.KernelInfo;
import org.joffload.spi.ParameterInfo;
import org.joffload.spi.Scalar;
import org.jspecify.annotations.Nullable;

/** Lets {@code run} take a {@code boolean[]}. Java gives no view of its memory, so bytes stand in for it. */
final class BooleanArrays {
    private final IdentityHashMap<boolean[], byte[]> standIns = new IdentityHashMap<>(0);
    private final List<boolean[]> written = new ArrayList<>(0);
    private final @Nullable Object[] arguments;

    BooleanArrays(KernelInfo kernel, @Nullable Object[] given) {
        arguments = withStandIns(kernel.parameters(), given);
    }

    static boolean areTakenBy(KernelInfo kernel) {
        for (ParameterInfo parameter : kernel.parameters()) {
            if (takesBooleans(parameter)) {
                return true;
            }
        }
        return false;
    }

    static ArrayTurn turnFor(KernelInfo kernel, @Nullable Object[] arguments) {
        ArrayTurn turn = new ArrayTurn();
        for (int index = 0;
                index < Math.min(arguments.length, kernel.parameters().size());
                index++) {
            if (arguments[index] instanceof boolean[] flags) {
                turn.add(flags, !kernel.parameters().get(index).readOnly());
            }
        }
        return turn;
    }

    static boolean takesBooleans(ParameterInfo parameter) {
        return parameter.kind() == ParameterInfo.Kind.POINTER
                && parameter.scalar().equals(Optional.of(Scalar.BOOL));
    }

    /** Returns the arguments, with the stand-ins. */
    @Nullable
    Object[] asBytes() {
        return arguments;
    }

    void copyBack() {
        for (boolean[] flags : written) {
            byte[] bytes = requireNonNull(standIns.get(flags));
            for (int i = 0; i < flags.length; i++) {
                flags[i] = bytes[i] != 0;
            }
        }
    }

    private @Nullable Object[] withStandIns(List<ParameterInfo> parameters, @Nullable Object[] given) {
        @Nullable Object[] replaced = given;
        for (int index = 0; index < Math.min(given.length, parameters.size()); index++) {
            ParameterInfo parameter = parameters.get(index);
            if (given[index] instanceof boolean[] flags && takesBooleans(parameter)) {
                replaced = Arrays.copyOf(replaced, replaced.length, Object[].class);
                replaced[index] = standIns.computeIfAbsent(flags, BooleanArrays::toBytes);
                if (!parameter.readOnly()) {
                    written.add(flags);
                }
            }
        }
        return replaced;
    }

    private static byte[] toBytes(boolean[] flags) {
        byte[] bytes = new byte[flags.length];
        for (int i = 0; i < flags.length; i++) {
            bytes[i] = (byte) (flags[i] ? 1 : 0);
        }
        return bytes;
    }
}
