package org.joffload;

/** A kernel with its grid and arguments, checked once. It can be used until something that it refers to closes. */
public interface Launch {
    /**
     * Runs on the default queue and waits.
     *
     * @throws IllegalStateException if its program, or one of its buffers or regions, has closed
     * @throws KernelFaultException if the kernel faults
     */
    void run();
}
