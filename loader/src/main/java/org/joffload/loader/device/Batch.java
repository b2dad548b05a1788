package org.joffload.loader.device;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What is needed to follow a fault in the work between two fences of a queue. Filled under the queue's lock. */
final class Batch {
    private final SmallSet<Resource> written = new SmallSet<>();
    private List<Fence> awaited = List.of();
    private @Nullable Supplier<Optional<Fault>> reported;

    /** Allocates nothing for a resource that is already noted. */
    void writes(Resource resource) {
        written.add(resource);
    }

    void waitsFor(Fence fence) {
        if (awaited.isEmpty()) {
            awaited = new ArrayList<>();
        }
        awaited.add(fence);
    }

    void willReport(Supplier<Optional<Fault>> report) {
        reported = report;
    }

    /** Returns a fault that one of the batch's kernels has reported itself. Asked once, when the batch has run. */
    Optional<Fault> reportedFault() {
        return reported == null ? Optional.empty() : reported.get();
    }

    /** Returns a fault of the work that this batch built on. The batch has run, so that work has too. */
    Optional<Fault> inheritedFault() {
        if (awaited.isEmpty()) {
            return Optional.empty();
        }
        awaited.forEach(Fence::await);
        return awaited.stream()
                .flatMap(fence -> fence.fault().stream())
                .findFirst()
                .map(Fault::unreportedCopy);
    }

    /** Marks what the batch wrote if it ended in a fault, and lets go of everything. */
    void end(Optional<Fault> fault) {
        if (fault.isPresent()) {
            written.toList().forEach(resource -> resource.setFault(fault.get()));
        }
        written.clear();
        awaited = List.of();
        reported = null;
    }
}
