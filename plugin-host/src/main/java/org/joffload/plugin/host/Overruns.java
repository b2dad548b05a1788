package org.joffload.plugin.host;

import java.util.Optional;
import org.joffload.plugin.common.cpu.RedZone;
import org.joffload.spi.KernelInfo;
import org.joffload.spi.LaunchRequest;

/** Finds the buffer that a launch has written past. A queue runs one launch at a time, and reuses this. */
final class Overruns {
    // The zones that the running launch could write to, their parameters, and what watch() returned for each.
    private RedZone[] zones = {};
    private int[] parameters = {};
    private int[] watched = {};
    private int count;

    /** Comes before the launch. */
    void watch(KernelInfo kernel, LaunchRequest launch) {
        int all = kernel.parameters().size();
        if (zones.length < all) {
            zones = new RedZone[all];
            parameters = new int[all];
            watched = new int[all];
        }
        count = 0;
        for (int index = 0; index < all; index++) {
            if (RedZone.isWrittenFor(kernel, index)
                    && launch.memory(index) instanceof HostMemory memory
                    && memory.redZone() != null) {
                RedZone zone = memory.redZone();
                int overruns = zone.watch();
                if (RedZone.isCheckedFor(kernel, index)) {
                    zones[count] = zone;
                    parameters[count] = index;
                    watched[count++] = overruns;
                }
            }
        }
    }

    /** Comes after it, and describes the first. Every zone is looked at, which repairs it. */
    Optional<String> find(KernelInfo kernel) {
        Optional<String> first = Optional.empty();
        for (int index = 0; index < count; index++) {
            if (zones[index].wasOverrunSince(watched[index]) && first.isEmpty()) {
                first = Optional.of(zones[index].describe(kernel, parameters[index]));
            }
        }
        return first;
    }
}
