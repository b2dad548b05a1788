package org.joffload.loader.device;

import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A set by identity that is cheap while it has at most two members, as those that are filled for each launch mostly do. */
@SuppressWarnings("ReferenceEquality")
final class SmallSet<T> {
    private @Nullable T first;
    private @Nullable T second;
    private @Nullable Set<T> rest;

    /** Allocates nothing for a member. */
    void add(T member) {
        if (first == null || first == member) {
            first = member;
        } else if (second == null || second == member) {
            second = member;
        } else {
            if (rest == null) {
                rest = Collections.newSetFromMap(new IdentityHashMap<>(4));
            }
            rest.add(member);
        }
    }

    boolean isEmpty() {
        return first == null;
    }

    List<T> toList() {
        if (first == null || second == null) {
            return first == null ? List.of() : List.of(first);
        }
        List<T> members = new ArrayList<>(List.of(first, second));
        if (rest != null) {
            members.addAll(rest);
        }
        return members;
    }

    void clear() {
        first = null;
        second = null;
        rest = null;
    }
}
