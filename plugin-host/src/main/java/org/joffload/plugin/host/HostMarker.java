package org.joffload.plugin.host;

import java.util.concurrent.CompletableFuture;
import org.joffload.OffloadException;
import org.joffload.spi.Marker;
import org.jspecify.annotations.Nullable;

/** A point that a {@link HostQueue}'s thread reaches. */
final class HostMarker implements Marker {
    private record Reached(long nanoTime, @Nullable OffloadException failure) {}

    private final CompletableFuture<Reached> reached = new CompletableFuture<>();

    void reach(@Nullable OffloadException failure) {
        reached.complete(new Reached(System.nanoTime(), failure));
    }

    void join() {
        reached.join();
    }

    @Override
    public boolean isDone() {
        return reached.isDone();
    }

    @Override
    public void await() {
        OffloadException failure = reached.join().failure();
        if (failure != null) {
            throw failure;
        }
    }

    @Override
    public long nanosSince(Marker earlier) {
        return reached.join().nanoTime() - ((HostMarker) earlier).reached.join().nanoTime();
    }

    @Override
    public void release() {}
}
