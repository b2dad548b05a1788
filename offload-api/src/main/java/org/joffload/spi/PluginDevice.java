package org.joffload.spi;

/** An initialised device. */
public interface PluginDevice {
    /** Judges an image. Source has an empty target, and fits if {@link #compiler} can take it. */
    Fit fit(ImageFormat format, String target);

    /** Returns the compiler for a source language that {@link #fit} accepted. Must not run it. */
    Compiler compiler(ImageFormat language);

    /**
     * Loads a binary, with globals of its own. Loads and unloads of one back end never overlap.
     *
     * @throws org.joffload.ImageException if the driver refuses it
     */
    PluginModule load(Image image);

    /**
     * Allocates at least one byte of device memory with any content, aligned for every type.
     *
     * @throws org.joffload.OutOfDeviceMemoryException if there is no room
     */
    PluginMemory allocate(long bytes);

    /** Like {@link #allocate}, for host memory that queues can read and write. It has a {@link PluginMemory#hostView}. */
    PluginMemory allocatePinned(long bytes);

    /** Creates an in-order queue. */
    PluginQueue newQueue();

    /** Releases the device, after everything that was made on it. */
    void close();
}
