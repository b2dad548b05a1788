package org.joffload.loader.image;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;
import org.joffload.ImageException;
import org.joffload.loader.support.Futures;
import org.joffload.loader.support.Log;
import org.joffload.loader.trace.Tracer;
import org.joffload.spi.Image;

/** Runs compilers, and keeps what they give in memory and on disk. */
final class Builds {
    /** One compile: what messages call its input, and the work. */
    record Build(String name, Supplier<Image> compile) {}

    private final RecentImages recent;
    private final DiskCache disk;
    private final Log log;
    private final Tracer tracer;
    private final CompileThreads threads = new CompileThreads();
    private final Map<String, CompletableFuture<Image>> compiling = new ConcurrentHashMap<>();

    Builds(RecentImages recent, DiskCache disk, Log log, Tracer tracer) {
        this.recent = recent;
        this.disk = disk;
        this.log = log;
        this.tracer = tracer;
    }

    void cancelAll() {
        threads.cancelAll();
    }

    <T> T loadCached(String key, Build build, Function<Image, T> loader) {
        Optional<Image> cached = cached(key);
        return tryToLoad(build.name(), cached, loader)
                .orElseGet(() -> loader.apply(compileShared(key, build, cached.isPresent())));
    }

    <T> Optional<T> tryToLoad(String name, Optional<Image> cached, Function<Image, T> loader) {
        if (cached.isEmpty()) {
            return Optional.empty();
        }
        log.info(Log.Topic.COMPILE, () -> name + ": found in the cache");
        try {
            return Optional.of(loader.apply(cached.get()));
        } catch (ImageException e) {
            log.info(Log.Topic.COMPILE, () -> name + ": the cached binary is refused: " + e.getMessage());
            return Optional.empty();
        }
    }

    private void store(String key, Image image) {
        recent.put(key, List.of(image));
        disk.write(key, image);
    }

    Optional<Image> cached(String key) {
        return recent.get(key).map(List::getFirst).or(() -> {
            Optional<Image> stored = disk.read(key);
            stored.ifPresent(image -> recent.put(key, List.of(image)));
            return stored;
        });
    }

    /** Threads that ask for the same build at the same time share one compile. */
    private Image compileShared(String key, Build build, boolean replace) {
        CompletableFuture<Image> mine = new CompletableFuture<>();
        CompletableFuture<Image> running = compiling.putIfAbsent(key, mine);
        if (running != null) {
            return Futures.join(running);
        }
        try {
            Optional<List<Image>> justFinished = replace ? Optional.empty() : recent.get(key);
            Image image = justFinished.map(List::getFirst).orElseGet(() -> {
                Image built = compile(build);
                store(key, built);
                return built;
            });
            mine.complete(image);
            return image;
        } catch (RuntimeException | Error e) {
            mine.completeExceptionally(e);
            throw e;
        } finally {
            compiling.remove(key);
        }
    }

    Image compile(Build build) {
        long start = System.nanoTime();
        Image image;
        try (var _ = tracer.compile(build.name(), false)) {
            image = threads.run(build.compile());
        }
        long millis = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start);
        log.info(
                Log.Topic.COMPILE,
                () -> build.name() + ": compiled for " + image.info().target() + " in " + millis + " ms");
        return image;
    }
}
