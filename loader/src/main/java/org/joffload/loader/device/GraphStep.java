package org.joffload.loader.device;

import java.util.function.Consumer;
import org.joffload.loader.support.Log;
import org.joffload.spi.LaunchRequest;
import org.joffload.spi.PluginCommands;

/** A checked command of a graph, which is not empty. */
sealed interface GraphStep {
    /** Returns the plugin's call for the queue with that watch. The caller holds the queue's lock. */
    Consumer<PluginCommands> callFor(FaultWatch faults);

    /** Logs what a queue would for the same command. */
    void log(DeviceCore device);

    record Launching(PackedLaunch launch) implements GraphStep {
        @Override
        public Consumer<PluginCommands> callFor(FaultWatch faults) {
            LaunchRequest request = launch.requestFor(faults);
            return commands -> commands.launch(request);
        }

        @Override
        public void log(DeviceCore device) {
            device.log().info(Log.Topic.LAUNCH, () -> "launch " + launch + " on " + device);
        }
    }

    record Copying(long bytes, Consumer<PluginCommands> call) implements GraphStep {
        @Override
        public Consumer<PluginCommands> callFor(FaultWatch faults) {
            return call;
        }

        @Override
        public void log(DeviceCore device) {
            device.log().info(Log.Topic.COPY, () -> "copy " + bytes + " bytes from " + device + " to " + device);
        }
    }

    record Filling(Span target, FillPattern pattern) implements GraphStep {
        @Override
        public Consumer<PluginCommands> callFor(FaultWatch faults) {
            return commands ->
                    commands.fill(target.memory(), target.offset(), target.bytes(), pattern.bits(), pattern.width());
        }

        @Override
        public void log(DeviceCore device) {}
    }
}
