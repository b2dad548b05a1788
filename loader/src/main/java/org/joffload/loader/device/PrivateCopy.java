package org.joffload.loader.device;

import java.util.ArrayList;
import java.util.List;
import org.joffload.loader.device.Arguments.HostArgument;

/** The range that one {@code run} needs device memory for: an argument, or several that overlap. */
final class PrivateCopy {
    private final List<HostArgument> members = new ArrayList<>(1);
    // Holds all of the members.
    private long start;
    private long end;

    PrivateCopy(HostArgument first) {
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

    long bytes() {
        return end - start;
    }

    void checkAlignment(Arguments arguments) {
        for (HostArgument member : members) {
            arguments.checkAlignment(member.parameter(), member.range().start() - start);
        }
    }

    /** Points the arguments into the memory, and notes what must be copied. */
    void place(Span memory, Arguments arguments, CallMapping mapping) {
        boolean isOverwritten = true;
        for (int index = 0; index < members.size(); index++) {
            HostArgument member = members.get(index);
            Span span =
                    memory.slice(member.range().start() - start, member.range().bytes());
            arguments.place(member.parameter(), span);
            isOverwritten &= member.data().copiesIn();
            if (member.data().copiesIn() && !repeatsEarlier(index, true)) {
                mapping.addWrite(member.range().segment(), span);
            }
            if (member.data().copiesOut() && !repeatsEarlier(index, false)) {
                mapping.addRead(span, member.range().segment());
            }
        }
        if (!isOverwritten) {
            mapping.addZeroing(memory);
        }
    }

    private boolean repeatsEarlier(int index, boolean inwards) {
        for (int earlier = 0; earlier < index; earlier++) {
            MappedData other = members.get(earlier).data();
            if ((inwards ? other.copiesIn() : other.copiesOut())
                    && other.range().contains(members.get(index).range())) {
                return true;
            }
        }
        return false;
    }
}
