package org.joffload;

import org.jspecify.annotations.Nullable;

/** The work that a {@link DeviceQueue} runs and a {@link DeviceGraph} records. One method can give it to either. */
@SuppressWarnings("exports") // JSpecify is needed only to compile this module.
public interface DeviceCommands {
    /** Adds a kernel. The arguments are those of {@link Kernel#bind}. */
    void launch(Kernel kernel, Grid grid, @Nullable Object @Nullable ... arguments);

    /**
     * Adds a lambda as a kernel, with the values that it reaches now. It may use buffers, through {@link WorkItem#floats} and
     * its kin, and arrays that an open {@link DataRegion} holds.
     */
    void launch(Grid grid, ItemKernel body);

    /** Adds a bound launch. */
    void launch(Launch launch);

    /**
     * Adds a copy between buffers of equal size that do not overlap. A queue takes those of any two devices of the
     * runtime, and a graph those of its own device.
     */
    void copy(DeviceBuffer from, DeviceBuffer to);

    /** Adds a copy to a device. The host memory is read when the copy runs; leave it unchanged until that is done. */
    void copy(HostBuffer from, DeviceBuffer to);

    /** Adds a copy from a device. */
    void copy(DeviceBuffer from, HostBuffer to);

    /**
     * Adds a fill. The value is converted to the buffer's element as a kernel argument would be. Elements that mix
     * primitives can only be filled with zero.
     */
    void fill(DeviceBuffer buffer, Number value);

    /**
     * Closes a buffer once the commands given so far no longer need it. A queue closes it now, which frees it after the queued work.
     * A graph keeps it for its replays, and closes it when the graph closes.
     */
    default void release(DeviceBuffer buffer) {
        buffer.close();
    }
}
