package org.joffload.loader.device;

import java.util.List;
import org.joffload.loader.trace.Activity;
import org.joffload.loader.trace.Call;
import org.joffload.loader.trace.Tracer;

/**
 * A graph's checked steps, and their lifetime. Like a bound launch, it keeps nothing open: each replay finds out whether
 * something has closed, and a queued one keeps all of it alive as any queued work does.
 */
final class Recording {
    private final DeviceCore device;
    private final List<GraphStep> steps;
    private final GraphUses uses;
    private final Resource resource;

    /** The caller is inside the runtime's gate. */
    Recording(DeviceCore device, List<GraphStep> steps, GraphUses uses) {
        this.device = device;
        this.steps = List.copyOf(steps);
        this.uses = uses;
        resource = Resource.open(device, Resource.Kind.GRAPH, "the graph", this::release);
    }

    /** Returns those that do something. */
    List<GraphStep> steps() {
        return steps;
    }

    GraphUses uses() {
        return uses;
    }

    Resource resource() {
        return resource;
    }

    /** Notes a replay by the queue whose lock the caller holds. */
    void useOn(long queueBit) {
        resource.useOn(queueBit);
        uses.useOn(queueBit);
    }

    /** Begins a replay. It allocates nothing unless that is watched. */
    Call begin(boolean waits) {
        Tracer tracer = device.tracer();
        if (!tracer.seesLaunches()) {
            return Call.UNSEEN;
        }
        Call replay = tracer.begin(new Activity.Replay(steps.size(), device.id()), waits);
        if (device.log().showsAny()) {
            steps.forEach(step -> tracer.log(step.activity()));
        }
        return replay;
    }

    private void release() {
        device.context().queues().all().forEach(queue -> queue.graphs().forget(this));
    }

    @Override
    public String toString() {
        return "a graph of " + steps.size() + (steps.size() == 1 ? " step on " : " steps on ") + device;
    }
}
