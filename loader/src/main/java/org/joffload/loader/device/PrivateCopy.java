package org.joffload.loader.device;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.joffload.loader.device.Arguments.HostArgument;
import org.jspecify.annotations.Nullable;

/**
 * Device memory for one {@code run}, for an argument or for several that overlap. Nothing but that call's launch can
 * use it, and the call waits for that, so it needs neither fences nor a lifetime of its own.
 */
final class PrivateCopy {
    private final DeviceCore device;
    private final List<HostArgument> members = new ArrayList<>(1);
    // Holds all of the members.
    private long start;
    private long end;
    private MemoryPool.@Nullable Block block;
    private @Nullable Span memory;

    PrivateCopy(DeviceCore device, HostArgument first) {
        this.device = device;
        members.add(first);
        start = first.range().start();
        end = first.range().end();
    }

    boolean overlaps(PrivateCopy other) {
        for (HostArgument member : members) {
            for (HostArgument another : other.members) {
                if (member.range().overlaps(another.range())) {
                    return true;
                }
            }
        }
        return false;
    }

    void absorb(PrivateCopy other) {
        members.addAll(other.members);
        start = Math.min(start, other.start);
        end = Math.max(end, other.end);
    }

    void checkAlignment(Arguments arguments) {
        for (HostArgument member : members) {
            arguments.checkAlignment(member.parameter(), member.range().start() - start);
        }
    }

    /** Returns the bytes that it has copied. */
    long copyIn(Arguments arguments) {
        long copied = 0;
        block = device.take(end - start);
        memory = new Span(device.callsMemory(), this, block.memory(), 0, end - start, false);
        if (!isOverwritten()) {
            device.transfers().zero(memory);
        }
        for (int index = 0; index < members.size(); index++) {
            HostArgument member = members.get(index);
            arguments.place(member.parameter(), spanOf(member));
            if (member.data().copiesIn() && !repeatsEarlier(index, MappedData::copiesIn)) {
                device.transfers().write(member.range().segment(), spanOf(member));
                copied += member.range().bytes();
            }
        }
        return copied;
    }

    /** Returns the bytes that it has copied. The launch has ended well. */
    long copyOut() {
        long copied = 0;
        for (int index = 0; index < members.size(); index++) {
            HostArgument member = members.get(index);
            if (member.data().copiesOut() && !repeatsEarlier(index, MappedData::copiesOut)) {
                device.transfers()
                        .readAllOrNothing(spanOf(member), member.range().segment());
                copied += member.range().bytes();
            }
        }
        return copied;
    }

    /** The launch has ended, or was never queued. */
    void close() {
        if (block != null) {
            device.give(block, end - start);
        }
    }

    private boolean isOverwritten() {
        for (HostArgument member : members) {
            if (!member.data().copiesIn()) {
                return false;
            }
        }
        return true;
    }

    private boolean repeatsEarlier(int index, Predicate<MappedData> isCopied) {
        for (int earlier = 0; earlier < index; earlier++) {
            HostArgument other = members.get(earlier);
            if (isCopied.test(other.data())
                    && other.range().contains(members.get(index).range())) {
                return true;
            }
        }
        return false;
    }

    private Span spanOf(HostArgument member) {
        return requireNonNull(memory)
                .slice(member.range().start() - start, member.range().bytes());
    }
}
