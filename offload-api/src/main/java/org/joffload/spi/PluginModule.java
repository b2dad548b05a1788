package org.joffload.spi;

import org.joffload.OffloadException;

/** A loaded binary. */
public interface PluginModule {
    /** Resolves one of the image's kernels. Called at most once for each. */
    PluginKernel entry(KernelInfo kernel);

    /** Resolves one of the image's globals. */
    default PluginMemory global(GlobalInfo global) {
        throw new OffloadException("this back end has no globals");
    }

    /** Runs the binary's destructors, and frees its code, kernels and globals. */
    void unload();
}
