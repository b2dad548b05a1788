package org.joffload.loader.device;

import java.util.concurrent.atomic.AtomicInteger;
import org.joffload.DeviceInfo;
import org.joffload.loader.support.Cleanup;
import org.joffload.loader.trace.Profile;
import org.joffload.spi.PluginQueue;

/** One device's part in a {@link Profile}. */
final class DeviceProfile {
    private final Profile profile;
    private final DeviceInfo device;
    private final DeviceClock clock = new DeviceClock();
    private final AtomicInteger queues = new AtomicInteger();
    private final AtomicInteger stagingQueues = new AtomicInteger();

    DeviceProfile(Profile profile, DeviceInfo device) {
        this.profile = profile;
        this.device = device;
    }

    TimedQueue time(PluginQueue queue, boolean isDefault) {
        return time(queue, isDefault ? "default queue" : "queue " + queues.incrementAndGet(), false);
    }

    TimedQueue timeStaging(PluginQueue queue) {
        return time(queue, "staging " + stagingQueues.incrementAndGet(), true);
    }

    void addKernelsBytes(String kernel, long written, long read) {
        profile.addKernelsBytes(device.id(), kernel, written, read);
    }

    void close() {
        clock.close();
    }

    private TimedQueue time(PluginQueue queue, String name, boolean isStaging) {
        try {
            clock.setBy(queue);
        } catch (RuntimeException e) {
            Cleanup.release("a queue", queue::close);
            throw e;
        }
        return new TimedQueue(queue, device.id(), clock, profile.addQueue(device, name, isStaging));
    }
}
