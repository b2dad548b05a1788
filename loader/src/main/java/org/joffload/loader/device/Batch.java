package org.joffload.loader.device;

import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** What is needed to follow a fault in the work between two fences of a queue. Filled under the queue's lock. */
final class Batch {
    private final Set<Resource> written = Collections.newSetFromMap(new IdentityHashMap<>(2));
    private final List<Fence> awaited = new ArrayList<>(0);

    private Supplier<Optional<Fault>> reported = Optional::empty;

    /** Allocates nothing for a resource that is already noted. */
    void writes(Resource resource) {
        written.add(resource);
    }

    void waitsFor(Fence fence) {
        awaited.add(fence);
    }

    void willReport(Supplier<Optional<Fault>> report) {
        reported = report;
    }

    /** Returns a fault that one of the batch's kernels has reported itself. Asked once, when the batch has run. */
    Optional<Fault> reportedFault() {
        return reported.get();
    }

    /** Returns a fault of the work that this batch built on. The batch has run, so that work has too. */
    Optional<Fault> inheritedFault() {
        awaited.forEach(Fence::await);
        return awaited.stream()
                .flatMap(fence -> fence.fault().stream())
                .findFirst()
                .map(Fault::unreportedCopy);
    }

    /** Marks what the batch wrote if it ended in a fault, and lets go of everything. */
    void end(Optional<Fault> fault) {
        fault.ifPresent(cause -> written.forEach(resource -> resource.setFault(cause)));
        written.clear();
        awaited.clear();
        reported = Optional::empty;
    }
}
