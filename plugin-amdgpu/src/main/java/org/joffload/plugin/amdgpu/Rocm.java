package org.joffload.plugin.amdgpu;

import java.util.List;
import org.joffload.plugin.common.LibraryFolders;

/** Where ROCm gets installed. */
final class Rocm {
    static final LibraryFolders.Habits HABITS = new LibraryFolders.Habits(
            List.of("ROCM_PATH", "HIP_PATH", "ROCM_HOME"),
            List.of("opt/rocm", "opt/rocm-*"),
            List.of("_rocm_sdk_core/lib"));

    private Rocm() {}
}
