package org.joffload.loader.program;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;
import org.joffload.ImageException;
import org.joffload.loader.queue.DeviceContext;
import org.joffload.loader.support.Cleanup;
import org.joffload.loader.support.Log;
import org.joffload.spi.Image;
import org.joffload.spi.PluginModule;

/** The modules of one program: the first, and one for each kernel or variant that was compiled later. They are unloaded together. */
final class Modules {
    // Drivers keep process-wide tables of modules, so the locks are shared by all runtimes.
    private static final Map<String, ReentrantLock> LOCKS = new ConcurrentHashMap<>();

    private final DeviceContext device;
    private final ReentrantLock lock;
    private final List<PluginModule> loaded = new ArrayList<>();

    Modules(DeviceContext device) {
        this.device = device;
        lock = LOCKS.computeIfAbsent(device.info().backend(), _ -> new ReentrantLock());
    }

    PluginModule load(String name, Image image) {
        image.info().obstacle().ifPresent(obstacle -> {
            throw new ImageException(name + " cannot run on " + device + ": " + obstacle);
        });
        PluginModule module;
        lock.lock();
        try (var _ = device.tracer().load(name, image, device.id())) {
            module = device.plugin().load(image);
            loaded.add(module);
        } finally {
            lock.unlock();
        }
        device.log().info(Log.Topic.LIFECYCLE, () -> "loaded " + name + " on " + device);
        if (device.log().shows(Log.Topic.COMPILE)) {
            module.remarks().forEach(remark -> device.log().info(Log.Topic.COMPILE, () -> name + ": " + remark));
        }
        return module;
    }

    void unloadAll() {
        lock.lock();
        try {
            loaded.stream()
                    .skip(1)
                    .forEach(late -> Cleanup.attempt("unload a kernel that was compiled later", late::unload));
            loaded.getFirst().unload();
        } finally {
            lock.unlock();
        }
    }
}
