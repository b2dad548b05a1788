package org.joffload;

/** An image loaded on a device. */
public interface Program extends AutoCloseable {
    /** Returns the device that holds this program. */
    Device device();

    /**
     * Finds a kernel by its name in the source, or by its symbol. The namespace may be left out where that is unambiguous.
     *
     * @throws IllegalArgumentException if there is none; the message lists those present
     * @throws CompileException if it is a Java kernel that cannot be translated
     */
    Kernel kernel(String name);

    /**
     * Returns a view of a {@code __device__} or {@code __constant__} variable, valid until this program closes.
     *
     * @throws IllegalArgumentException if there is none; the message lists those present
     */
    DeviceBuffer global(String name);

    /** Frees the code once queued work is done with it. Does not wait. */
    @Override
    void close();
}
