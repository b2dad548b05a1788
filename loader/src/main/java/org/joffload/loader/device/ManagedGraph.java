package org.joffload.loader.device;

import java.util.function.Consumer;
import org.joffload.DeviceCommands;
import org.joffload.DeviceGraph;

/** A graph as the user sees it. Nothing in the runtime refers to this, so a graph that is dropped can be found. */
final class ManagedGraph implements DeviceGraph {
    private final DeviceCore device;
    private final Recording recording;
    private final boolean blocking;

    private ManagedGraph(DeviceCore device, Recording recording) {
        this.device = device;
        this.recording = recording;
        blocking = device.context().settings().blocking();
    }

    /** The caller is outside the runtime's gate, because the steps are the user's code. */
    static ManagedGraph record(DeviceCore device, Consumer<DeviceCommands> steps) {
        GraphRecorder recorder = new GraphRecorder(device);
        try {
            steps.accept(recorder);
        } finally {
            recorder.end();
        }
        return device.gate().call(() -> {
            ManagedGraph graph = new ManagedGraph(device, recorder.toRecording());
            graph.recording.resource().closeWhenDropped(graph);
            return graph;
        });
    }

    static ManagedGraph of(DeviceGraph graph) {
        return Handles.own(ManagedGraph.class, graph, "a graph");
    }

    void launchOn(QueueCore queue) {
        queue.device().checkOwns(device, "the graph");
        if (blocking) {
            runStepByStep(queue);
        } else {
            try (var _ = recording.begin(false)) {
                queue.replay(recording);
            }
        }
        Reclaimer.keepUntilHere(this);
    }

    @Override
    public void run() {
        device.gate().run(() -> {
            QueueCore queue = device.defaultQueue().core();
            if (blocking) {
                runStepByStep(queue);
            } else {
                try (var _ = recording.begin(true)) {
                    queue.enqueueAlone(_ -> queue.replay(recording)).awaitSuccess();
                }
            }
        });
        Reclaimer.keepUntilHere(this);
    }

    /** Stops at the step that faults. The queue is held throughout, so that a replay stays in one piece. */
    private void runStepByStep(QueueCore queue) {
        queue.enqueue(_ -> {
            recording.useOn(queue.bit());
            for (GraphStep step : recording.steps()) {
                Fence end;
                try (var _ = device.tracer().begin(step.activity(), false)) {
                    end = queue.enqueueAlone(batch -> queue.graphs().submit(recording, step, batch));
                }
                end.awaitSuccess();
            }
        });
    }

    @Override
    public void close() {
        device.gate().runIfOpen(recording.resource()::close);
    }

    @Override
    public String toString() {
        return recording.toString();
    }
}
