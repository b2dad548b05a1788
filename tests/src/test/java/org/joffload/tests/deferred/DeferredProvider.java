package org.joffload.tests.deferred;

import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.joffload.DeviceInfo;
import org.joffload.DeviceKind;
import org.joffload.DeviceLimits;
import org.joffload.spi.Image;
import org.joffload.spi.Plugin;
import org.joffload.spi.PluginDevice;
import org.joffload.spi.PluginProvider;
import org.joffload.spi.PluginSettings;

/**
 * A back end that behaves like the most awkward GPU that the SPI allows: it does no work until someone waits, and then
 * only that queue's; its memory is out of the CPU's reach, and is poisoned when allocated and when freed. Kernels run on
 * the host plugin. It has two devices, and only the first can hold a queue.
 */
public final class DeferredProvider implements PluginProvider {
    static final long MEMORY_BYTES = 64 << 20;

    private static final AtomicLong INSPECTIONS = new AtomicLong();

    /** Every plugin is asked about every binary that is read, so this counts the reads. */
    public static long inspections() {
        return INSPECTIONS.get();
    }

    @Override
    public List<Image> inspect(MemorySegment bytes) {
        INSPECTIONS.incrementAndGet();
        return List.of();
    }

    @Override
    public List<String> names() {
        return List.of("deferred");
    }

    @Override
    public Map<DeviceKind, Integer> autoRanks() {
        return Map.of(DeviceKind.ACCELERATOR, 900);
    }

    @Override
    public Plugin open(PluginSettings settings) {
        Plugin host = new org.joffload.plugin.host.HostProvider().open(settings);
        return new Plugin() {
            @Override
            public List<DeviceInfo> devices() {
                DeviceLimits limits = host.devices().getFirst().limits();
                // They claim more memory than they grant, like a card that another process is using.
                return IntStream.range(0, 2)
                        .mapToObj(index -> new DeviceInfo(
                                "deferred",
                                index,
                                "deferred",
                                DeviceKind.ACCELERATOR,
                                Optional.empty(),
                                1,
                                4 * MEMORY_BYTES,
                                limits))
                        .toList();
            }

            @Override
            public PluginDevice open(int index) {
                return new DeferredDevice(host.open(0), index == 0);
            }
        };
    }
}
