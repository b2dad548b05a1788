package org.joffload.spi;

import java.lang.foreign.MemorySegment;
import java.util.Optional;
import java.util.OptionalLong;

/** One allocation. Ranges in it travel as this object and an offset, because not every back end has pointers. */
public interface PluginMemory {
    /** Returns the address that kernels see, if the back end has pointers. */
    OptionalLong address();

    /** Returns the whole allocation, if the CPU can read and write it directly while no queue uses it. */
    Optional<MemorySegment> hostView();

    /** Frees the allocation. Never called on a module's global. */
    void release();
}
