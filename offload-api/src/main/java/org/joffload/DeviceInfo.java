package org.joffload;

import java.util.Optional;
import java.util.UUID;

/**
 * What a device is.
 *
 * @param backend the name of its back end, such as {@code opencl}
 * @param index its place among that back end's devices
 * @param name the vendor's name for it
 * @param kind what sort of processor it is
 * @param uuid the identity of the physical card, where the driver tells it
 * @param computeUnits how many blocks can run side by side
 * @param memoryBytes the size of its memory
 * @param limits what it can take
 */
public record DeviceInfo(
        String backend,
        int index,
        String name,
        DeviceKind kind,
        Optional<UUID> uuid,
        int computeUnits,
        long memoryBytes,
        DeviceLimits limits) {

    /** Returns an id such as {@code opencl:0}, which is also a selector. */
    public String id() {
        return backend + ":" + index;
    }
}
