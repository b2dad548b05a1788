package org.joffload.plugin.host;

import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** The launches that helpers may join. Mostly there is one, and that costs a single atomic operation. */
@SuppressWarnings("ReferenceEquality")
final class OpenShares {
    private final AtomicReference<@Nullable Share> lone = new AtomicReference<>();
    private final Queue<Share> others = new ConcurrentLinkedQueue<>();

    void add(Share share) {
        if (!lone.compareAndSet(null, share)) {
            others.add(share);
        }
    }

    void remove(Share share) {
        if (lone.get() == share) {
            lone.setRelease(null);
        } else {
            others.remove(share);
        }
    }

    boolean contains(Share share) {
        return lone.get() == share || others.contains(share);
    }

    List<Share> toList() {
        List<Share> all = new ArrayList<>(others);
        Share share = lone.get();
        if (share != null) {
            all.add(share);
        }
        return all;
    }

    @Nullable
    Share inNeed() {
        Share first = lone.get();
        if (first != null && first.needsHelper()) {
            return first;
        }
        if (!others.isEmpty()) {
            for (Share share : others) {
                if (share.needsHelper()) {
                    return share;
                }
            }
        }
        return null;
    }
}
