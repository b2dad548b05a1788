package org.joffload.loader.queue;

import org.joffload.spi.PluginMemory;

/**
 * Where translated kernels report a fault: what their hidden pointers point to.
 *
 * @param flag memory that the CPU can read in place, or else the record itself
 */
public record FaultRecord(PluginMemory memory, PluginMemory flag) {}
