package org.joffload;

import java.util.List;

/**
 * A set of devices and everything made on them.
 *
 * <p>A <b>selector</b> is a list of preferences, separated by commas: a back end ({@code opencl}), a device id ({@code
 * opencl:0}), a kind ({@code gpu}, {@code opencl:gpu}), a UUID, a device's name, a back end with a part of a name
 * ({@code cuda:4090}), or {@code auto}. A driver is opened only when a selector reaches it, or to look for a name.
 */
public interface OffloadRuntime extends AutoCloseable {
    /**
     * Returns the first device that {@code OFFLOAD_DEVICE} selects.
     *
     * @throws NoDeviceException if there is none
     */
    Device device();

    /**
     * Returns the first device that the selector matches.
     *
     * @throws NoDeviceException if there is none, or the selector cannot be read or is ambiguous
     */
    Device device(String selector);

    /** Returns every device of every back end. */
    List<Device> devices();

    /**
     * Returns all devices that the selector matches, in its order, each physical card once. The list may be empty.
     *
     * @throws NoDeviceException if the selector cannot be read
     */
    List<Device> devices(String selector);

    /**
     * Loads a program on the first selected device that one of the images fits. A device that lacks what one of the
     * kernels needs, such as {@code double}, is taken only if no selected device has it all. An error does not move the
     * work to another device.
     *
     * @throws ImageException if no image fits any selected device
     * @throws CompileException if the chosen source does not compile
     */
    Program load(KernelImage... alternatives);

    /** Calls {@link Device#forEach} on the selected {@link #device()}. */
    void forEach(int count, IndexKernel body);

    /** Calls {@link Device#run} on the selected {@link #device()}. */
    void run(Grid grid, ItemKernel body);

    /** Refuses new calls, waits up to {@code OFFLOAD_SHUTDOWN_TIMEOUT} for running work, and releases everything. */
    @Override
    void close();
}
