package org.joffload.spi;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/**
 * How to call a kernel that a {@link Frontend} wrote. Users keep binaries of such kernels, so this cannot change.
 *
 * <p>After the user's parameters come hidden ones:
 *
 * <ol>
 *   <li>for each pointer, a {@code long} and an {@code int}: the elements to add to it, and the number of its elements
 *   <li>three {@code int}s, the items that are to run along each axis; the last block may reach beyond them
 *   <li>three {@code int}s, the size of a block
 *   <li>an {@code int} that is not 0, which stands for the kernel
 *   <li>a pointer to the fault record
 * </ol>
 *
 * <p>The fault record is nine {@code int}s. An item that faults changes the first atomically from 0 to the kernel's
 * number. If it succeeds, it writes the rest: the index of the fault site, its own place along each axis, and the low
 * and high half of each value's bits.
 *
 * @param refusal why it could not be translated; asking for it then throws a {@link org.joffload.CompileException}
 * @param needsBlock whether the user must name a block
 * @param blockPerThread whether it is launched with one thread for each block
 * @param maxBlockThreads the most items in a block
 * @param sharedBytes the shared memory that it uses; where the language has {@code extern __shared__}, it uses that
 * @param faults where it can fault
 * @param checkConstants throws if a value that was built into the code has changed since; it is not stored
 */
public record TranslatedKernel(
        Optional<String> refusal,
        boolean needsBlock,
        boolean blockPerThread,
        int maxBlockThreads,
        int sharedBytes,
        List<FaultSite> faults,
        Runnable checkConstants) {
    /** The size of the fault record. */
    public static final int FAULT_RECORD_BYTES = 9 * Integer.BYTES;

    private static final int LAUNCH_NUMBERS = 7;

    /** Copies the list. */
    public TranslatedKernel {
        faults = List.copyOf(faults);
    }

    /** Describes a kernel that could not be translated. */
    public static TranslatedKernel refused(String reason) {
        return new TranslatedKernel(Optional.of(reason), false, false, 1, 0, List.of(), () -> {});
    }

    /** Returns the user's parameters, and then the hidden ones. */
    public static List<ParameterInfo> withHidden(List<ParameterInfo> parameters) {
        List<ParameterInfo> all = new ArrayList<>(parameters);
        for (ParameterInfo parameter : parameters) {
            if (parameter.kind() == ParameterInfo.Kind.POINTER) {
                all.add(ParameterInfo.scalar("offset", Scalar.INT64));
                all.add(ParameterInfo.scalar("length", Scalar.INT32));
            }
        }
        all.addAll(Collections.nCopies(LAUNCH_NUMBERS, ParameterInfo.scalar("number", Scalar.INT32)));
        all.add(ParameterInfo.pointer("fault record", Optional.of(Scalar.INT32), Integer.BYTES, false));
        return all;
    }
}
