package org.joffload.spi;

/** Commands that {@link PluginQueue#graph} has made ready for one queue. */
public interface PluginGraph {
    /** Queues the commands. This counts as a call of that queue, and all that they use is alive. */
    void launch();

    /**
     * Frees the graph, on any thread. None of its launches is queued, and its modules are still loaded. Its memory and
     * its queue may be gone.
     */
    default void release() {}
}
