package org.joffload.loader.handles;

import java.util.Optional;
import org.joffload.DeviceInfo;
import org.joffload.loader.binding.PackedTable;
import org.joffload.loader.mapping.MapTable;
import org.joffload.loader.memory.DeviceMemory;
import org.joffload.loader.queue.DeviceContext;
import org.joffload.loader.queue.DeviceQueues;
import org.joffload.loader.queue.Releases;
import org.joffload.loader.queue.Resources;
import org.joffload.loader.support.Cleanup;
import org.joffload.loader.support.Log;
import org.joffload.loader.trace.DeviceProfile;
import org.joffload.spi.PluginDevice;

/** An initialised device: one of each layer's parts, and the order in which they are torn down. */
record OpenDevice(
        DeviceContext context,
        DeviceQueues queues,
        Resources resources,
        Releases releases,
        DeviceMemory memory,
        MapTable mappings,
        PackedTable packed) {
    static OpenDevice of(DeviceInfo info, PluginDevice plugin, RuntimeContext runtime) {
        DeviceContext context = new DeviceContext(info, plugin, runtime.gate(), runtime.settings(), runtime.tracer());
        Resources resources = new Resources(runtime.reclaimer());
        Releases releases = new Releases(info);
        MapTable mappings = new MapTable(context);
        return new OpenDevice(
                context,
                new DeviceQueues(context, runtime.queues()),
                resources,
                releases,
                new DeviceMemory(
                        context, resources, releases, runtime.settings().poolBytes()),
                mappings,
                new PackedTable(mappings));
    }

    /** No call is running, and every queue of the runtime has drained. */
    void tearDown() {
        resources.discardAll();
        memory.emptyPool();
        releases.close();
        Optional.ofNullable(context.profile()).ifPresent(DeviceProfile::close);
        memory.transfers().close();
        queues.close();
        Cleanup.attempt("close " + context, context.plugin()::close);
        context.log().info(Log.Topic.LIFECYCLE, () -> "closed " + context);
    }
}
