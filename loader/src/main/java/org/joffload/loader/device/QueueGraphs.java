package org.joffload.loader.device;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.joffload.spi.PluginCommands;
import org.joffload.spi.PluginGraph;
import org.joffload.spi.PluginMemory;
import org.joffload.spi.PluginQueue;
import org.jspecify.annotations.Nullable;

/**
 * The plugin's form of each graph that one queue has replayed. It lasts until the graph or the queue is released.
 *
 * <p>Queues do not share them. A driver's graph is not thread-safe, its launches wait for each other across streams, and
 * a translated kernel's arguments hold the fault record of one queue.
 */
final class QueueGraphs {
    /**
     * A plugin's graph.
     *
     * @param programs pinned, because a driver may look at a graph's kernels as it frees it
     * @param replaced the one for an earlier fault record, whose launches may still be queued
     */
    private record Prepared(
            PluginGraph graph,
            List<Resource> programs,
            @Nullable PluginMemory faultRecord,
            @Nullable Prepared replaced) {}

    private final DeviceCore device;
    private final PluginQueue queue;
    private final long queueBit;
    private final FaultWatch faults;
    private final Map<Recording, Prepared> prepared = new ConcurrentHashMap<>();

    QueueGraphs(DeviceCore device, PluginQueue queue, long queueBit, FaultWatch faults) {
        this.device = device;
        this.queue = queue;
        this.queueBit = queueBit;
        this.faults = faults;
    }

    /** The caller holds the queue's lock. Only a graph's first replay allocates. */
    @SuppressWarnings("ReferenceEquality")
    void replay(Recording recording, Batch batch) {
        recording.useOn(queueBit);
        if (recording.steps().isEmpty()) {
            return;
        }
        PluginMemory faultRecord = recording.uses().watchWith(faults);
        Prepared ready = prepared.get(recording);
        if (ready == null || ready.faultRecord() != faultRecord) {
            ready = prepare(recording, faultRecord, ready);
            prepared.put(recording, ready);
        }
        recording.uses().noteWrites(batch);
        ready.graph().launch();
    }

    /** Queues one step by itself. The caller has held the queue's lock since it noted the graph's uses. */
    void submit(Recording recording, GraphStep step, Batch batch) {
        recording.uses().noteWrites(batch);
        step.callFor(faults).accept(queue);
    }

    /** No replay of the graph is queued. */
    void forget(Recording recording) {
        for (Prepared each = prepared.remove(recording); each != null; each = each.replaced()) {
            device.releases().submit("a graph", each.graph()::release);
            each.programs().forEach(Resource::unpin);
        }
    }

    /** The queue is idle. */
    void close() {
        prepared.keySet().forEach(this::forget);
    }

    private Prepared prepare(Recording recording, @Nullable PluginMemory faultRecord, @Nullable Prepared replaced) {
        List<Consumer<PluginCommands>> calls =
                recording.steps().stream().map(step -> step.callFor(faults)).toList();
        List<Resource> pinned = new ArrayList<>();
        try {
            for (Resource program : recording.uses().programs()) {
                program.pin();
                pinned.add(program);
            }
            return new Prepared(queue.graph(commands -> makeAll(calls, commands)), pinned, faultRecord, replaced);
        } catch (RuntimeException e) {
            pinned.forEach(Resource::unpin);
            throw e;
        }
    }

    // An iterator would allocate.
    private static void makeAll(List<Consumer<PluginCommands>> calls, PluginCommands commands) {
        for (int index = 0; index < calls.size(); index++) {
            calls.get(index).accept(commands);
        }
    }
}
