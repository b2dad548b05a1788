package org.joffload.loader.device;

import java.util.function.Consumer;
import org.joffload.loader.trace.Activity;
import org.joffload.spi.LaunchRequest;
import org.joffload.spi.PluginCommands;

/** A checked command of a graph, which is not empty. */
sealed interface GraphStep {
    /** Returns the plugin's call for the queue with that watch. The caller holds the queue's lock. */
    Consumer<PluginCommands> callFor(FaultWatch faults);

    /** Returns what a queue would log for the same command. */
    Activity activity();

    record Launching(PackedLaunch launch) implements GraphStep {
        @Override
        public Consumer<PluginCommands> callFor(FaultWatch faults) {
            LaunchRequest request = launch.requestFor(faults);
            return commands -> commands.launch(request);
        }

        @Override
        public Activity activity() {
            return launch.activity();
        }
    }

    record Copying(Activity activity, Consumer<PluginCommands> call) implements GraphStep {
        @Override
        public Consumer<PluginCommands> callFor(FaultWatch faults) {
            return call;
        }
    }

    record Filling(Span target, FillPattern pattern) implements GraphStep {
        @Override
        public Consumer<PluginCommands> callFor(FaultWatch faults) {
            return commands ->
                    commands.fill(target.memory(), target.offset(), target.bytes(), pattern.bits(), pattern.width());
        }

        @Override
        public Activity activity() {
            return new Activity.Fill(target.bytes());
        }
    }
}
