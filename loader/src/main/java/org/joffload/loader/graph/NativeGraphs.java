package org.joffload.loader.graph;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.joffload.loader.launch.PackedLaunch;
import org.joffload.loader.queue.FaultRecord;
import org.joffload.loader.queue.FaultWatch;
import org.joffload.loader.queue.Releases;
import org.joffload.loader.queue.Resource;
import org.joffload.loader.queue.Step;
import org.joffload.loader.queue.WorkQueue;
import org.joffload.spi.PluginCommands;
import org.joffload.spi.PluginGraph;
import org.jspecify.annotations.Nullable;

/**
 * The plugin's form of one graph, for each queue that has replayed it. It lasts until the graph or the queue is released.
 *
 * <p>Queues do not share them. A driver's graph is not thread-safe, its launches wait for each other across streams, and
 * a translated kernel's arguments hold the fault record of one queue.
 */
final class NativeGraphs {
    /**
     * A plugin's graph.
     *
     * @param earlier the one that was made before it, for another fault record
     * @param onQueueRelease what the queue has been given to run
     */
    private record Prepared(
            PluginGraph graph,
            @Nullable FaultRecord faultRecord,
            @Nullable Prepared earlier,
            Runnable onQueueRelease) {}

    private final List<Step> steps;
    // Pinned for each prepared graph, because a driver may look at a graph's kernels as it frees it.
    private final List<Resource> programs;
    private final Releases releases;
    private final boolean takesFaultRecord;
    private final FaultWatch.Reporting reporting;
    private final Map<WorkQueue, Prepared> prepared = new ConcurrentHashMap<>();

    NativeGraphs(List<Step> steps, List<Resource> programs, Releases releases) {
        this.steps = steps;
        this.programs = programs;
        this.releases = releases;
        takesFaultRecord =
                steps.stream().anyMatch(step -> step instanceof PackedLaunch launch && launch.isTranslated());
        reporting = steps.stream()
                .map(step -> step instanceof PackedLaunch launch ? launch.reporting() : FaultWatch.Reporting.NEVER)
                .max(Comparator.naturalOrder())
                .orElse(FaultWatch.Reporting.NEVER);
    }

    /** The caller holds the queue's lock. Only the first launch with each record allocates. */
    @SuppressWarnings("ReferenceEquality")
    void launchOn(WorkQueue queue) {
        FaultRecord faultRecord = takesFaultRecord ? queue.faults().recordForGraph(reporting) : null;
        Prepared latest = prepared.get(queue);
        Prepared ready = latest;
        while (ready != null && ready.faultRecord() != faultRecord) {
            ready = ready.earlier();
        }
        if (ready == null) {
            Runnable onRelease = latest != null ? latest.onQueueRelease() : () -> forget(queue);
            ready = new Prepared(prepare(queue, faultRecord), faultRecord, latest, onRelease);
            prepared.put(queue, ready);
            queue.releaseActions().add(onRelease);
        }
        ready.graph().launch();
    }

    /** No replay is queued. */
    void release() {
        prepared.keySet().forEach(this::forget);
    }

    private void forget(WorkQueue queue) {
        for (Prepared each = prepared.remove(queue); each != null; each = each.earlier()) {
            queue.releaseActions().remove(each.onQueueRelease());
            releases.submit("a graph", each.graph()::release);
            programs.forEach(Resource::unpin);
        }
    }

    private PluginGraph prepare(WorkQueue queue, @Nullable FaultRecord faultRecord) {
        List<Consumer<PluginCommands>> calls =
                steps.stream().map(step -> step.callFor(faultRecord)).toList();
        List<Resource> pinned = new ArrayList<>();
        try {
            for (Resource program : programs) {
                program.pin();
                pinned.add(program);
            }
            return queue.plugin().graph(commands -> makeAll(calls, commands));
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
