package org.joffload.loader.launch;

import org.joffload.spi.KernelInfo;
import org.joffload.spi.PluginKernel;
import org.joffload.spi.Variant;

/** Where the code of one kernel's variants comes from. It is asked at most once for each, and frees them with the program. */
public interface VariantSource {
    /** A variant's kernel, on the device. */
    record Code(KernelInfo info, PluginKernel plugin) {}

    /** Returns the code of a variant that lies in the program's own binary. */
    Code resolve(KernelInfo built);

    boolean canCompile();

    /** Compiles a variant, or finds it in the cache, and loads it. */
    Code compile(Variant variant);
}
