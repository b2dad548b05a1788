package org.joffload.loader.handles;

import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.joffload.DeviceBuffer;
import org.joffload.DeviceCommands;
import org.joffload.DeviceGraph;
import org.joffload.Grid;
import org.joffload.ItemKernel;
import org.joffload.loader.graph.Recording;
import org.joffload.loader.launch.PackedLaunch;
import org.joffload.loader.queue.DeviceContext;
import org.joffload.loader.queue.DeviceQueues;
import org.joffload.loader.queue.Reclaimer;
import org.joffload.loader.queue.Step;
import org.joffload.loader.queue.WorkQueue;

/** A graph as the user sees it. Nothing in the runtime refers to this, so a graph that is dropped can be found. */
final class ManagedGraph implements DeviceGraph {
    private final DeviceContext device;
    private final DeviceQueues queues;
    private final Recording recording;
    private final List<DeviceBuffer> owned;

    private ManagedGraph(OpenDevice open, List<Step> steps, List<DeviceBuffer> owned) {
        this.owned = owned;
        device = open.context();
        queues = open.queues();
        recording = new Recording(device, open.resources(), open.releases(), steps);
    }

    /** The caller is outside the runtime's gate, because the steps are the user's code. */
    static ManagedGraph record(
            OpenDevice open, BiFunction<Grid, ItemKernel, PackedLaunch> lambdas, Consumer<DeviceCommands> steps) {
        GraphRecorder recorder = new GraphRecorder(open.context(), lambdas);
        try {
            steps.accept(recorder);
        } catch (RuntimeException | Error failure) {
            recorder.released().forEach(DeviceBuffer::close);
            throw failure;
        } finally {
            recorder.end();
        }
        return open.context().gate().call(() -> {
            ManagedGraph graph = new ManagedGraph(open, recorder.steps(), recorder.released());
            graph.recording.resource().closeWhenDropped(graph);
            return graph;
        });
    }

    static ManagedGraph of(DeviceGraph graph) {
        return Handles.own(ManagedGraph.class, graph, "a graph");
    }

    void launchOn(WorkQueue queue) {
        queue.device().checkOwns(device, "the graph");
        if (device.isBlocking()) {
            recording.runStepByStep(queue);
        } else {
            recording.submitTo(queue);
        }
        Reclaimer.keepUntilHere(this);
    }

    @Override
    public void run() {
        device.gate().run(() -> {
            if (device.isBlocking()) {
                recording.runStepByStep(queues.defaultQueue());
            } else {
                recording.runOn(queues.defaultQueue());
            }
        });
        Reclaimer.keepUntilHere(this);
    }

    @Override
    public void close() {
        device.gate().runIfOpen(recording.resource()::close);
        owned.forEach(DeviceBuffer::close);
    }

    @Override
    public String toString() {
        return recording.toString();
    }
}
