package org.joffload.loader.queue;

import java.util.function.Consumer;
import org.joffload.loader.trace.Traced;
import org.joffload.spi.PluginCommands;
import org.jspecify.annotations.Nullable;

/** A command that a graph can record. */
public interface Step extends Command, Traced {
    /** Hears of what {@link Command#check} and {@link Command#claim} look at. */
    interface Needs {
        void precondition(Precondition precondition);

        /** The lease is what keeps the collector from closing the resource. */
        void resource(Resource resource, Object lease);
    }

    void list(Needs needs);

    /** Returns whether there is nothing for a plugin to do. */
    boolean isEmpty();

    /** Returns the plugin's call. The step is not empty, and only a translated kernel needs the record. */
    Consumer<PluginCommands> callFor(@Nullable FaultRecord record);

    @Override
    default void issue(WorkQueue queue) {
        if (!isEmpty()) {
            callFor(null).accept(queue.plugin());
        }
    }
}
