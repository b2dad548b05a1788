package org.joffload.loader.image;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.joffload.ImageException;
import org.joffload.loader.headers.HeaderFiles;
import org.joffload.loader.headers.Lookups;
import org.joffload.loader.support.Futures;
import org.joffload.loader.support.Log;
import org.joffload.loader.trace.Tracer;
import org.joffload.spi.Image;

/** Runs compilers, and keeps what they give in memory and on disk. */
final class Builds {
    /** One compile: what messages call its input, and the work, which notes the headers that it looks for. */
    record Build(String name, Function<Lookups, Image> compile) {}

    private final RecentImages recent;
    private final DiskCache disk;
    private final Log log;
    private final Tracer tracer;
    private final CompileThreads threads = new CompileThreads();
    private final Map<String, CompletableFuture<Built>> compiling = new ConcurrentHashMap<>();

    Builds(RecentImages recent, DiskCache disk, Log log, Tracer tracer) {
        this.recent = recent;
        this.disk = disk;
        this.log = log;
        this.tracer = tracer;
    }

    void cancelAll() {
        threads.cancelAll();
    }

    /** For a build whose key covers all that it reads. */
    <T> T loadCached(String key, Build build, Function<Image, T> loader) {
        return loadCached(key, new HeaderFiles(), build, loader);
    }

    /**
     * An entry is used only if its lookups end now as they did. If they do not, it stays, and the build has a place beside
     * it, so that undoing an edit costs no compile.
     */
    <T> T loadCached(String key, HeaderFiles files, Build build, Function<Image, T> loader) {
        String place = key;
        Optional<Built> cached = cached(key);
        if (cached.isPresent() && !files.agreeWith(cached.get().lookups())) {
            place = CacheKey.of(key, files.outcomesOf(cached.get().lookups()));
            cached = cached(place).filter(built -> files.agreeWith(built.lookups()));
        }
        Optional<T> loaded = tryToLoad(build.name(), cached.map(Built::image), loader);
        return loaded.isPresent() ? loaded.get() : loader.apply(compileShared(place, files, build, cached.isPresent()));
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

    Optional<Built> cached(String key) {
        return recent.get(key).map(List::getFirst).or(() -> {
            Optional<Built> stored = disk.read(key);
            stored.ifPresent(built -> recent.put(key, List.of(built)));
            return stored;
        });
    }

    /** Threads that ask for the same build at the same time share one compile, if they see the same headers. */
    private Image compileShared(String key, HeaderFiles files, Build build, boolean replace) {
        CompletableFuture<Built> mine = new CompletableFuture<>();
        CompletableFuture<Built> running = compiling.putIfAbsent(key, mine);
        if (running != null) {
            Built shared = Futures.join(running);
            return files.agreeWith(shared.lookups()) ? shared.image() : compile(build, files.newLookups());
        }
        try {
            Built built = recent.get(key)
                    .map(List::getFirst)
                    .filter(justFinished -> !replace && files.agreeWith(justFinished.lookups()))
                    .orElseGet(() -> compileAndStore(key, build, files.newLookups()));
            mine.complete(built);
            return built.image();
        } catch (RuntimeException | Error e) {
            mine.completeExceptionally(e);
            throw e;
        } finally {
            compiling.remove(key);
        }
    }

    private Built compileAndStore(String key, Build build, Lookups lookups) {
        Built built = new Built(compile(build, lookups), lookups.made());
        store(key, built);
        return built;
    }

    /** For a binary that took no compiler. */
    void store(String key, Image image) {
        store(key, new Built(image));
    }

    private void store(String key, Built built) {
        recent.put(key, List.of(built));
        disk.write(key, built);
    }

    Image compile(Build build, Lookups lookups) {
        long start = System.nanoTime();
        Image image;
        try (var _ = tracer.compile(build.name(), false)) {
            image = threads.run(() -> build.compile().apply(lookups));
        }
        long millis = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start);
        log.info(
                Log.Topic.COMPILE,
                () -> build.name() + ": compiled for " + image.info().target() + " in " + millis + " ms");
        return image;
    }
}
