package org.joffload.loader.device;

import java.util.Comparator;
import java.util.function.Consumer;
import org.joffload.DeviceInfo;
import org.joffload.MemoryUsage;
import org.joffload.loader.support.CallGate;
import org.joffload.loader.support.Cleanup;
import org.joffload.loader.support.Log;
import org.joffload.loader.trace.Profile;
import org.joffload.loader.trace.Tracer;
import org.joffload.spi.PluginDevice;
import org.joffload.spi.PluginQueue;
import org.jspecify.annotations.Nullable;

/** An initialised device: the plugin's side of it, and everything that the runtime has made there. */
final class DeviceCore {
    private static final long MAX_DEFAULT_POOL_BYTES = 1L << 30;

    private final DeviceInfo info;
    private final String id;
    private final PluginDevice plugin;
    private final RuntimeContext context;
    private final @Nullable DeviceProfile profile;
    private final Releases releases;
    private final MemoryPool pool;
    private final Transfers transfers;
    private final FaultRecords faultRecords;
    private final MapTable mappings = new MapTable(this);
    private final EventMarkers eventMarkers = new EventMarkers();
    private final Resources resources = new Resources();

    private final Resource callsMemory =
            Resource.open(this, Resource.Kind.MEMORY, "the call's copy of the data", () -> {});
    private volatile @Nullable ManagedQueue defaultQueue;

    DeviceCore(DeviceInfo info, PluginDevice plugin, RuntimeContext context) {
        this.info = info;
        this.plugin = plugin;
        this.context = context;
        id = info.id();
        Profile whole = context.tracer().profile();
        profile = whole == null ? null : new DeviceProfile(whole, info);
        long cap = context.settings().poolBytes().orElse(Math.min(info.memoryBytes() / 4, MAX_DEFAULT_POOL_BYTES));
        releases = new Releases(info);
        faultRecords = new FaultRecords(plugin);
        pool = new MemoryPool(plugin::allocate, releases, info, cap);
        transfers = new Transfers(this, cap);
    }

    DeviceInfo info() {
        return info;
    }

    String id() {
        return id;
    }

    PluginDevice plugin() {
        return plugin;
    }

    RuntimeContext context() {
        return context;
    }

    CallGate gate() {
        return context.gate();
    }

    Log log() {
        return context.settings().log();
    }

    Tracer tracer() {
        return context.tracer();
    }

    /** Returns null unless the device is to time its work. */
    @Nullable
    DeviceProfile profile() {
        return profile;
    }

    Releases releases() {
        return releases;
    }

    Transfers transfers() {
        return transfers;
    }

    FaultRecords faultRecords() {
        return faultRecords;
    }

    MapTable mappings() {
        return mappings;
    }

    EventMarkers eventMarkers() {
        return eventMarkers;
    }

    Resources resources() {
        return resources;
    }

    ManagedQueue defaultQueue() {
        ManagedQueue queue = defaultQueue;
        if (queue != null) {
            return queue;
        }
        synchronized (this) {
            if (defaultQueue == null) {
                defaultQueue = new ManagedQueue(openQueue(true), true);
            }
            return defaultQueue;
        }
    }

    ManagedQueue newQueue() {
        QueueCore core = openQueue(false);
        ManagedQueue queue = new ManagedQueue(core, false);
        core.closeWhenDropped(queue);
        return queue;
    }

    /** Allocates, and frees again if the content cannot be put there. */
    Span allocate(long bytes, String description, Consumer<Span> initialise) {
        MemoryPool.Block block = take(bytes);
        Resource owner = Resource.open(this, Resource.Kind.MEMORY, description, () -> pool.give(block, bytes));
        Span span = Span.whole(owner, block.memory(), bytes);
        try {
            initialise.accept(span);
            return span;
        } catch (RuntimeException e) {
            owner.close();
            throw e;
        }
    }

    /** Returns memory with any content. Unless it becomes a resource, the caller must know when no work uses it any more. */
    MemoryPool.Block take(long bytes) {
        pollQueues();
        return pool.take(bytes, () -> resources.toList().forEach(Resource::awaitLastUses));
    }

    /** Takes a block that was given back, if it is the next of its size. */
    boolean takeAgain(MemoryPool.Block block, long bytes) {
        return pool.takeAgain(block, bytes);
    }

    void give(MemoryPool.Block block, long bytes) {
        pool.give(block, bytes);
    }

    /** Returns what stands as the owner of memory that a blocking call has taken for itself. */
    Resource callsMemory() {
        return callsMemory;
    }

    MemoryUsage memory() {
        pollQueues();
        return pool.usage();
    }

    /** Returns whether this device's queues can use another's memory and markers themselves. */
    boolean reaches(DeviceCore other) {
        return context.equals(other.context) && plugin.reaches(other.plugin);
    }

    void checkOwns(DeviceCore owner, String what) {
        if (!equals(owner)) {
            checkSameRuntime(owner, what);
            throw new IllegalArgumentException(what + " belongs to " + owner + ", not " + this);
        }
    }

    void checkSameRuntime(DeviceCore owner, String what) {
        if (!context.equals(owner.context)) {
            throw new IllegalArgumentException(what + " belongs to " + owner + " of another runtime");
        }
    }

    /** No call is running, and every queue of the runtime has drained. */
    void tearDown() {
        resources.toList().stream().sorted(Comparator.comparing(Resource::kind)).forEach(Resource::discard);
        pool.empty();
        releases.close();
        eventMarkers.releaseAll();
        if (profile != null) {
            profile.close();
        }
        transfers.close();
        faultRecords.close();
        context.queues().all().stream().filter(queue -> equals(queue.device())).forEach(QueueCore::release);
        Cleanup.attempt("close " + this, plugin::close);
        log().info(Log.Topic.LIFECYCLE, () -> "closed " + this);
    }

    PluginQueue newStagingQueue() {
        return profile == null ? plugin.newQueue() : profile.timeStaging(plugin.newQueue());
    }

    private QueueCore openQueue(boolean isDefault) {
        PluginQueue queue = profile == null ? plugin.newQueue() : profile.time(plugin.newQueue(), isDefault);
        return context.queues().add(bit -> new QueueCore(this, queue, bit));
    }

    private void pollQueues() {
        for (QueueCore queue : context.queues().all()) {
            queue.poll();
        }
    }

    @Override
    public String toString() {
        return id;
    }
}
