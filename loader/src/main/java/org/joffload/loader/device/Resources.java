package org.joffload.loader.device;

import java.util.ArrayList;
import java.util.List;

/** A device's resources that have not been released, closed or not. Each knows its slot, so nothing is hashed. */
final class Resources {
    private final List<Resource> slots = new ArrayList<>();

    synchronized void add(Resource resource) {
        resource.slot = slots.size();
        slots.add(resource);
    }

    /** Returns whether it was there. */
    synchronized boolean remove(Resource resource) {
        if (resource.slot < 0) {
            return false;
        }
        Resource last = slots.removeLast();
        if (resource.slot < slots.size()) {
            last.slot = resource.slot;
            slots.set(last.slot, last);
        }
        resource.slot = -1;
        return true;
    }

    synchronized List<Resource> toList() {
        return List.copyOf(slots);
    }
}
