package org.joffload.spi;

/** A resolved kernel. It comes back to its plugin in each {@link LaunchRequest}. */
public interface PluginKernel {
    /** Returns what this kernel can take on its device. Asked once. */
    KernelLimits limits();
}
