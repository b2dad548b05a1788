package org.joffload.loader.image;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.joffload.ImageException;
import org.joffload.KernelImage;
import org.joffload.loader.image.SourceAssembler.Assembled;
import org.joffload.loader.support.Futures;
import org.joffload.loader.support.Log;
import org.joffload.loader.support.Settings;
import org.joffload.loader.trace.Tracer;
import org.joffload.spi.CompileTarget;
import org.joffload.spi.Compiler;
import org.joffload.spi.Dialect;
import org.joffload.spi.Frontend;
import org.joffload.spi.Image;
import org.joffload.spi.ImageContent;
import org.joffload.spi.ImageFormat;
import org.joffload.spi.ImageInfo;
import org.joffload.spi.KernelInfo;
import org.joffload.spi.PluginProvider;
import org.joffload.spi.Source;
import org.joffload.spi.Translation;

/** Takes a user's images to binaries that a plugin can load, reading and compiling each only once. */
public final class Images {

    /** One compile: what messages call its input, and the work. */
    private record Build(String name, Supplier<Image> compile) {}

    private final Inspection inspection;
    private final DiskCache disk;
    private final PastTranslations translations;
    private final Log log;
    private final Tracer tracer;
    private final CompileThreads threads = new CompileThreads();
    private final RecentImages recent = new RecentImages();
    private final Map<String, CompletableFuture<Image>> compiling = new ConcurrentHashMap<>();

    public Images(List<PluginProvider> providers, Settings settings, Tracer tracer) {
        this.tracer = tracer;
        inspection = new Inspection(providers);
        disk = new DiskCache(settings);
        translations = new PastTranslations(disk);
        log = settings.log();
    }

    /** Decodes sources and looks into binaries. */
    public List<Candidate> candidates(KernelImage... alternatives) {
        if (alternatives.length == 0) {
            throw new IllegalArgumentException("load needs at least one image");
        }
        return Stream.of(alternatives)
                .flatMap(image -> candidates(image.content()).stream())
                .toList();
    }

    /** Hands the candidate's binary to {@code loader}, compiling it first if it is source or IR that is not cached. */
    public <T> T load(Candidate candidate, CompileTarget target, Function<Image, T> loader) {
        return switch (candidate) {
            case Candidate.Foreign foreign -> loadTranslated(foreign, target, loader);
            case Candidate.Binary binary -> loadBinary(binary, target, loader);
            case Candidate.Text text -> loadSource(assemble(text), target.compiler(text.format()), loader);
        };
    }

    /** Like {@link #load}, and for CUDA source the loader also gets the way to compile more of the very same text. */
    public <T> T loadProgram(
            Candidate candidate, CompileTarget target, BiFunction<Image, Optional<LateKernels>, T> loader) {
        if (!(candidate instanceof Candidate.Text text) || !text.format().equals(ImageFormat.CUDA_SOURCE)) {
            return load(candidate, target, image -> loader.apply(image, Optional.empty()));
        }
        Assembled whole = assemble(text);
        Compiler<Source> compiler = target.compiler(text.format());
        LateKernels late = new LateKernels() {
            @Override
            public Source source() {
                return whole.source();
            }

            @Override
            public <R> R load(String name, Function<Image, R> joiner) {
                return loadSource(new Assembled(whole.source().forKernel(name), whole.cacheable()), compiler, joiner);
            }
        };
        return loadSource(whole, compiler, image -> loader.apply(image, Optional.of(late)));
    }

    /** Stops the compiles that are running, and refuses more: the runtime is closing. */
    public void cancelCompiles() {
        threads.cancelAll();
    }

    private List<Candidate> candidates(ImageContent content) {
        Optional<Frontend> frontend = Frontends.of(content);
        if (frontend.isPresent()) {
            return List.of(new Candidate.Foreign(content, frontend.get(), List.of()));
        }
        if (content.language().isPresent()) {
            Optional<String> text = SourceText.decode(content.bytes().toArray(JAVA_BYTE));
            if (text.isPresent()) {
                return List.of(new Candidate.Text(content, content.language().get(), text.get()));
            }
        }
        List<Image> binaries = inspect(content);
        if (binaries.isEmpty()) {
            throw new ImageException(content.name() + " " + Inspection.whyNothingIn(content));
        }
        return binaries.stream()
                .<Candidate>map(image -> new Candidate.Binary(content.name(), image))
                .toList();
    }

    private List<Image> inspect(ImageContent content) {
        String key = CacheKey.of(content.bytes());
        return recent.get(key).orElseGet(() -> {
            try {
                List<Image> found = inspection.imagesIn(content.bytes());
                recent.put(key, found);
                return found;
            } catch (ImageException e) {
                throw new ImageException(content.name() + ": " + e.getMessage(), e);
            } catch (OutOfMemoryError e) {
                throw new ImageException(content.name() + ": what it holds does not fit in the Java heap (-Xmx)", e);
            }
        });
    }

    private <T> T loadBinary(Candidate.Binary binary, CompileTarget target, Function<Image, T> loader) {
        Image image = binary.image();
        Optional<Compiler<Image>> lowering = target.lowering(image.info().format());
        if (lowering.isEmpty()) {
            return loader.apply(image);
        }
        Build build = new Build(binary.name(), () -> lowering.get().compile(image));
        return loadCached(CacheKey.of(image, lowering.get().identity()), build, loader);
    }

    private static Assembled assemble(Candidate.Text text) {
        return SourceAssembler.assemble(text.content(), text.format(), text.text());
    }

    private <T> T loadSource(Assembled assembled, Compiler<Source> compiler, Function<Image, T> loader) {
        Source source = assembled.source();
        Build build = new Build(source.name(), () -> compiler.compile(source));
        return assembled.cacheable()
                ? loadCached(CacheKey.of(source, compiler.identity()), build, loader)
                : loader.apply(compile(build));
    }

    private <T> T loadTranslated(Candidate.Foreign foreign, CompileTarget target, Function<Image, T> loader) {
        Dialect dialect = target.dialect();
        Optional<String> key = dialect.language().equals(ImageFormat.JVM_CLASSES)
                ? Optional.empty()
                : CacheKey.of(
                        foreign, dialect, target.compiler(dialect.language()).identity());
        return tryToLoad(foreign.name(), key.flatMap(place -> translatedEarlier(place, foreign)), loader)
                .orElseGet(() -> translateAndLoad(foreign, target, key, loader));
    }

    private Optional<Image> translatedEarlier(String key, Candidate.Foreign foreign) {
        return translations
                .get(key)
                .filter(past -> foreign.frontend().isCurrent(foreign.content(), past.inputs()))
                .flatMap(past -> cached(past.binaryKey()).map(binary -> Frontends.withKernels(binary, past.kernels())));
    }

    private <T> T translateAndLoad(
            Candidate.Foreign foreign, CompileTarget target, Optional<String> key, Function<Image, T> loader) {
        Dialect dialect = target.dialect();
        return switch (translate(foreign, dialect)) {
            case Translation.ToBinary(MemorySegment bytes, List<KernelInfo> kernels) -> {
                log.info(Log.Topic.COMPILE, () -> foreign.name() + ": translated to " + dialect.language());
                yield loader.apply(new Image(new ImageInfo(dialect.language(), "", kernels, List.of()), bytes));
            }
            case Translation.ToSource(Source source, List<KernelInfo> kernels, Optional<String> inputs, var _) -> {
                Compiler<Source> compiler = target.compiler(source.language());
                String binaryKey = CacheKey.of(source, compiler.identity());
                if (key.isPresent() && inputs.isPresent()) {
                    translations.put(key.get(), new PastTranslation(kernels, binaryKey, inputs.get()));
                }
                yield loadCached(
                        binaryKey,
                        new Build(source.name(), () -> compiler.compile(source)),
                        compiled -> loader.apply(Frontends.withKernels(compiled, kernels)));
            }
        };
    }

    private Translation translate(Candidate.Foreign foreign, Dialect dialect) {
        try (var _ = tracer.compile(foreign.name(), true)) {
            return foreign.frontend().translate(foreign.content(), dialect);
        }
    }

    private <T> T loadCached(String key, Build build, Function<Image, T> loader) {
        Optional<Image> cached = cached(key);
        return tryToLoad(build.name(), cached, loader)
                .orElseGet(() -> loader.apply(compileShared(key, build, cached.isPresent())));
    }

    private <T> Optional<T> tryToLoad(String name, Optional<Image> cached, Function<Image, T> loader) {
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

    private Optional<Image> cached(String key) {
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

    private Image compile(Build build) {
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
