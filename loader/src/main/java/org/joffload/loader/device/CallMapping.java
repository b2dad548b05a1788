package org.joffload.loader.device;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.joffload.loader.device.Arguments.HostArgument;

/** The host data of one {@code run}: used in place where a region holds it, otherwise copied for this call alone. */
final class CallMapping implements AutoCloseable {
    private record Held(MappedData data, Span span) {}

    private final ManagedKernel kernel;
    private final Arguments arguments;
    private final List<Held> held = new ArrayList<>(0);
    private final List<PrivateCopy> copies = new ArrayList<>(0);
    private long written;
    private long read;

    /** Refuses what it must, and touches no device memory yet. */
    CallMapping(ManagedKernel kernel, Arguments arguments) {
        this.kernel = kernel;
        this.arguments = arguments;
        for (HostArgument given : arguments.hostData()) {
            Optional<Span> span = arguments.findHeld(given.parameter(), given.data());
            if (span.isPresent()) {
                held.add(new Held(given.data(), span.get()));
                arguments.place(given.parameter(), span.get());
            } else {
                addCopy(new PrivateCopy(kernel.device(), given));
            }
        }
        for (PrivateCopy copy : copies) {
            copy.checkAlignment(arguments);
        }
    }

    void copyIn() {
        for (PrivateCopy copy : copies) {
            written += copy.copyIn(arguments);
        }
        for (Held use : held) {
            if (use.data().always() && use.data().copiesIn()) {
                use.span().write(use.data().range().segment());
                written += use.span().bytes();
            }
        }
    }

    boolean isAllHeld() {
        return copies.isEmpty();
    }

    /** Returns whether a region that this call meant to use has closed since. */
    boolean isStale() {
        return !held.stream().allMatch(use -> use.span().owner().isOpen());
    }

    void copyOut() {
        for (Held use : held) {
            if (use.data().always() && use.data().copiesOut()) {
                use.span().readResult(use.data().range().segment());
                read += use.span().bytes();
            }
        }
        for (PrivateCopy copy : copies) {
            read += copy.copyOut();
        }
    }

    /** Leaves the private copies allocated for good. */
    void abandon() {
        copies.clear();
    }

    @Override
    public void close() {
        for (PrivateCopy copy : copies) {
            copy.close();
        }
        DeviceProfile profile = kernel.device().profile();
        if (profile != null && written + read > 0) {
            profile.addKernelsBytes(kernel.info().name(), written, read);
        }
    }

    private void addCopy(PrivateCopy added) {
        for (int index = copies.size() - 1; index >= 0; index--) {
            if (copies.get(index).overlaps(added)) {
                added.absorb(copies.remove(index));
            }
        }
        copies.add(added);
    }
}
