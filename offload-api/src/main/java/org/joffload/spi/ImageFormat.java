package org.joffload.spi;

/**
 * A source language or a binary format. A plugin may name formats of its own.
 *
 * @param name what messages call it, and what identifies it
 */
public record ImageFormat(String name) {
    /** CUDA C++ or HIP source. */
    public static final ImageFormat CUDA_SOURCE = new ImageFormat("CUDA C++ source");

    /** OpenCL C source. */
    public static final ImageFormat OPENCL_SOURCE = new ImageFormat("OpenCL C source");

    @Override
    public String toString() {
        return name;
    }
}
