package org.joffload.spi;

import java.util.List;
import org.joffload.OffloadException;

/** A loaded binary. */
public interface PluginModule {
    /** Resolves one of the image's kernels. Called at most once for each. */
    PluginKernel entry(KernelInfo kernel);

    /** Resolves one of the image's globals. */
    default PluginMemory global(GlobalInfo global) {
        throw new OffloadException("this back end has no globals");
    }

    /** Returns what a user who tunes the kernels should know of their code, for {@code OFFLOAD_INFO=compile}. */
    default List<String> remarks() {
        return List.of();
    }

    /** Runs the binary's destructors, and frees its code, kernels and globals. */
    void unload();
}
