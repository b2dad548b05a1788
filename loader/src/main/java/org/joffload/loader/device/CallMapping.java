package org.joffload.loader.device;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.joffload.loader.device.Arguments.HostArgument;

/**
 * The host data of one {@code run}: used in place where a region holds it, otherwise copied for this call alone.
 *
 * <p>Nothing but that call's launch can use a private copy, and the call waits for that, so its memory needs neither
 * fences nor a lifetime of its own. Once it has {@linkplain #take taken} that memory, a mapping never changes. A later call
 * with the same data can use it again if the pool gives it the very same blocks, which are then that call's alone.
 */
final class CallMapping {
    private record Taken(MemoryPool.Block block, long bytes) {}

    private record Move(MemorySegment host, Span device, boolean isHeld) {}

    private final ManagedKernel kernel;
    private final DeviceCore device;
    private final long tableVersion;
    private final List<Span> held;
    private List<PrivateCopy> copies = List.of();
    private List<Taken> taken = List.of();
    private List<Span> zeroed = List.of();
    private List<Move> writes = List.of();
    private List<Move> reads = List.of();

    /** Refuses what it must, and touches no device memory yet. */
    CallMapping(ManagedKernel kernel, Arguments arguments) {
        this.kernel = kernel;
        device = kernel.device();
        tableVersion = device.mappings().version();
        held = arguments.held();
        for (HostArgument given : arguments.hostData()) {
            Optional<Span> span = arguments.findHeld(given.parameter(), given.data());
            if (span.isPresent()) {
                addCopiesOfHeld(given.data(), span.get());
                arguments.placeHeld(given.parameter(), span.get());
            } else {
                addCopy(new PrivateCopy(given));
            }
        }
        for (int index = 0; index < copies.size(); index++) {
            copies.get(index).checkAlignment(arguments);
        }
    }

    /** Takes memory for the private copies, all or none. It needs a {@link #give}. */
    void take(Arguments arguments) {
        try {
            for (int index = 0; index < copies.size(); index++) {
                PrivateCopy copy = copies.get(index);
                MemoryPool.Block block = device.take(copy.bytes());
                taken = plus(taken, new Taken(block, copy.bytes()));
                copy.place(
                        new Span(device.callsMemory(), block, block.memory(), 0, copy.bytes(), false), arguments, this);
            }
        } catch (RuntimeException e) {
            give();
            throw e;
        }
    }

    /** Like {@link #take}, for a later call. Returns false if the memory is not free, or a new region may hold the data. */
    boolean takeAgain() {
        if (!taken.isEmpty() && tableVersion != device.mappings().version()) {
            return false;
        }
        for (int index = 0; index < taken.size(); index++) {
            if (!device.takeAgain(taken.get(index).block(), taken.get(index).bytes())) {
                give(index);
                return false;
            }
        }
        return true;
    }

    /** The launch has ended, or was never queued. */
    void give() {
        give(taken.size());
    }

    void addZeroing(Span memory) {
        zeroed = plus(zeroed, memory);
    }

    void addWrite(MemorySegment source, Span target) {
        writes = plus(writes, new Move(source, target, false));
    }

    void addRead(Span source, MemorySegment target) {
        reads = plus(reads, new Move(target, source, false));
    }

    boolean isAllHeld() {
        return copies.isEmpty();
    }

    /** Returns whether a region that this call meant to use has closed since. */
    boolean isStale() {
        return !held.stream().allMatch(span -> span.owner().isOpen());
    }

    void copyIn() {
        for (int index = 0; index < zeroed.size(); index++) {
            device.transfers().zero(zeroed.get(index));
        }
        for (int index = 0; index < writes.size(); index++) {
            Move move = writes.get(index);
            if (move.isHeld()) {
                move.device().write(move.host());
            } else {
                device.transfers().write(move.host(), move.device());
            }
            count(move.device().bytes(), 0);
        }
    }

    /** The launch has ended well. */
    void copyOut() {
        for (int index = 0; index < reads.size(); index++) {
            Move move = reads.get(index);
            if (move.isHeld()) {
                move.device().readResult(move.host());
            } else {
                device.transfers().readAllOrNothing(move.device(), move.host());
            }
            count(0, move.device().bytes());
        }
    }

    /** Last first, so that the pool has them ready in the same order. */
    private void give(int count) {
        for (int index = count - 1; index >= 0; index--) {
            device.give(taken.get(index).block(), taken.get(index).bytes());
        }
    }

    private void count(long written, long read) {
        DeviceProfile profile = device.profile();
        if (profile != null) {
            profile.addKernelsBytes(kernel.info().name(), written, read);
        }
    }

    private void addCopiesOfHeld(MappedData data, Span span) {
        if (data.always() && data.copiesIn()) {
            writes = plus(writes, new Move(data.range().segment(), span, true));
        }
        if (data.always() && data.copiesOut()) {
            reads = plus(reads, new Move(data.range().segment(), span, true));
        }
    }

    private void addCopy(PrivateCopy added) {
        for (int index = copies.size() - 1; index >= 0; index--) {
            if (copies.get(index).overlaps(added)) {
                added.absorb(copies.remove(index));
            }
        }
        copies = plus(copies, added);
    }

    /** Most of a call's lists stay empty, so each is made only for its first item. */
    private static <T> List<T> plus(List<T> list, T item) {
        List<T> longer = list.isEmpty() ? new ArrayList<>(4) : list;
        longer.add(item);
        return longer;
    }
}
