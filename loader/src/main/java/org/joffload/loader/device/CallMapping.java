package org.joffload.loader.device;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.joffload.loader.device.Arguments.HostArgument;

/** The host data of one {@code run}: used in place where a region holds it, otherwise copied for this call alone. */
final class CallMapping implements AutoCloseable {
    private record Held(MappedData data, Span span) {}

    private final Arguments arguments;
    private final List<Held> held = new ArrayList<>(0);
    private final List<PrivateCopy> copies = new ArrayList<>(0);

    /** Refuses what it must, and touches no device memory yet. */
    CallMapping(DeviceCore device, Arguments arguments) {
        this.arguments = arguments;
        for (HostArgument given : arguments.hostData()) {
            Optional<Span> span = arguments.findHeld(given.parameter(), given.data());
            if (span.isPresent()) {
                held.add(new Held(given.data(), span.get()));
                arguments.place(given.parameter(), span.get());
            } else {
                addCopy(new PrivateCopy(device, given));
            }
        }
        for (PrivateCopy copy : copies) {
            copy.checkAlignment(arguments);
        }
    }

    void copyIn() {
        for (PrivateCopy copy : copies) {
            copy.copyIn(arguments);
        }
        for (Held use : held) {
            if (use.data().always() && use.data().copiesIn()) {
                use.span().write(use.data().range().segment());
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
            }
        }
        for (PrivateCopy copy : copies) {
            copy.copyOut();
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
