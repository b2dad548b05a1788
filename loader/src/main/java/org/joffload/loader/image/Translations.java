package org.joffload.loader.image;

import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.joffload.ImageException;
import org.joffload.loader.support.Log;
import org.joffload.loader.trace.Tracer;
import org.joffload.spi.CompileTarget;
import org.joffload.spi.Compiler;
import org.joffload.spi.Dialect;
import org.joffload.spi.Image;
import org.joffload.spi.ImageFormat;
import org.joffload.spi.ImageInfo;
import org.joffload.spi.KernelInfo;
import org.joffload.spi.Source;
import org.joffload.spi.Specialiser;
import org.joffload.spi.Translation;
import org.joffload.spi.Variant;
import org.jspecify.annotations.Nullable;

/** Takes an image that needs a front end to a binary, and later its variants. What is cached runs no front end. */
final class Translations {
    /** An image, and what it is translated for. */
    private record Job(Candidate.Foreign image, CompileTarget target, Dialect dialect) {}

    /** Where a translation lies in the cache, and what it read. Together they determine all that a front end writes. */
    private record Origin(String key, String inputs) {}

    private record Found(String key, PastTranslation translation) {}

    // A lambda has a translation for each shape of what it captures.
    private static final int PLACES_OF_LAMBDA = 16;

    private final Builds builds;
    private final PastTranslations past;
    private final Log log;
    private final Tracer tracer;

    Translations(Builds builds, DiskCache disk, Log log, Tracer tracer) {
        this.builds = builds;
        this.log = log;
        this.tracer = tracer;
        past = new PastTranslations(disk);
    }

    <T> T load(Candidate.Foreign image, CompileTarget target, Function<ProgramImage, T> loader) {
        Job job = new Job(image, target, target.dialect());
        List<String> places = placesOf(job);
        return firstCurrent(job, places)
                .flatMap(found -> loadEarlier(job, found.key(), found.translation(), loader))
                .orElseGet(() -> translateAndLoad(job, places, loader));
    }

    Optional<String> currentInputs(Candidate.Foreign image, CompileTarget target) {
        Job job = new Job(image, target, target.dialect());
        return firstCurrent(job, placesOf(job)).map(found -> found.translation().inputs());
    }

    /** Returns a binary that needs no compiler later, with the usual variants in it. */
    Image buildWhole(Candidate.Foreign image, CompileTarget target) {
        Job job = new Job(image, target, target.dialect());
        return switch (withUsualVariants(translate(job))) {
            case Translation.ToBinary binary -> imageOf(job, binary);
            case Translation.ToSource written -> compile(job, written, _ -> {}, built -> built);
        };
    }

    static Translation withUsualVariants(Translation translation) {
        return translation instanceof Translation.ToSource written
                ? written.specialiser().map(Specialiser::withUsualVariants).orElse(written)
                : translation;
    }

    /** Returns the keys under which the cache may have the translation. They are filled in this order. */
    private static List<String> placesOf(Job job) {
        ImageFormat language = job.dialect().language();
        String compiler = language.equals(ImageFormat.JVM_CLASSES)
                ? ""
                : job.target().compiler(language).identity();
        return CacheKey.of(job.image(), job.dialect(), compiler).stream()
                .flatMap(key -> job.image().isLambda()
                        ? IntStream.range(0, PLACES_OF_LAMBDA)
                                .mapToObj(place -> CacheKey.of(key, List.of("shape " + place)))
                        : Stream.of(key))
                .toList();
    }

    private Optional<Found> firstCurrent(Job job, List<String> places) {
        Candidate.Foreign image = job.image();
        return places.stream()
                .map(key -> past.get(key).map(earlier -> new Found(key, earlier)))
                .takeWhile(Optional::isPresent)
                .flatMap(Optional::stream)
                .filter(found -> image.frontend()
                        .isCurrent(image.content(), found.translation().inputs()))
                .findFirst();
    }

    /** With no free place, the inputs pick one, so that two shapes seldom push each other out. */
    private Optional<Origin> originFor(List<String> places, Optional<String> inputs) {
        return inputs.filter(_ -> !places.isEmpty())
                .map(read -> new Origin(
                        places.stream()
                                .filter(key -> past.get(key)
                                        .filter(other -> !other.inputs().equals(read))
                                        .isEmpty())
                                .findFirst()
                                .orElseGet(() -> places.get(Math.floorMod(read.hashCode(), places.size()))),
                        read));
    }

    private <T> Optional<T> loadEarlier(
            Job job, String key, PastTranslation earlier, Function<ProgramImage, T> loader) {
        Optional<Origin> origin = Optional.of(new Origin(key, earlier.inputs()));
        Optional<LateVariants> variants = earlier.hasSpecialiser()
                ? Optional.of(new Variants(job, origin, earlier.kernels(), null))
                : Optional.empty();
        return loadBinaryOf(
                earlier,
                job.image().name(),
                binary -> loader.apply(new ProgramImage(binary, Optional.empty(), variants)));
    }

    private <T> Optional<T> loadBinaryOf(PastTranslation earlier, String name, Function<Image, T> loader) {
        Optional<Image> binary = builds.cached(earlier.binaryKey())
                .map(found -> Frontends.withKernels(found.image(), earlier.kernels()));
        return builds.tryToLoad(name, binary, loader);
    }

    private <T> T translateAndLoad(Job job, List<String> places, Function<ProgramImage, T> loader) {
        return switch (translate(job)) {
            case Translation.ToBinary binary -> {
                Image image = imageOf(job, binary);
                originFor(places, binary.inputs()).ifPresent(origin -> {
                    String binaryKey = CacheKey.of(origin.key(), List.of(origin.inputs()));
                    builds.store(binaryKey, image);
                    past.put(origin.key(), new PastTranslation(binary.kernels(), binaryKey, false, origin.inputs()));
                });
                yield loader.apply(new ProgramImage(image));
            }
            case Translation.ToSource written -> {
                Optional<Origin> origin = originFor(places, written.inputs());
                Optional<LateVariants> variants = written.specialiser()
                        .filter(_ -> job.dialect().extensions().contains(Dialect.Extension.VARIANTS))
                        .map(_ -> new Variants(job, origin, written.kernels(), written));
                Consumer<String> remember = binaryKey -> origin.ifPresent(known -> past.put(
                        known.key(),
                        new PastTranslation(written.kernels(), binaryKey, variants.isPresent(), known.inputs())));
                yield compile(
                        job,
                        written,
                        remember,
                        binary -> loader.apply(new ProgramImage(binary, Optional.empty(), variants)));
            }
        };
    }

    private Image imageOf(Job job, Translation.ToBinary binary) {
        ImageFormat format = job.dialect().language();
        log.info(Log.Topic.COMPILE, () -> job.image().name() + ": translated to " + format);
        MemorySegment bytes = binary.bytes();
        return new Image(new ImageInfo(format, "", binary.kernels(), List.of()), bytes);
    }

    private <T> T compile(Job job, Translation.ToSource written, Consumer<String> remember, Function<Image, T> loader) {
        return compile(job, written.source().name(), written, remember, loader);
    }

    /** Tells {@code remember} the key of the binary. */
    private <T> T compile(
            Job job, String name, Translation.ToSource written, Consumer<String> remember, Function<Image, T> loader) {
        Source source = SourceAssembler.withItsFolders(written.source());
        Compiler<Source> compiler = job.target().compiler(source.language());
        String binaryKey = CacheKey.of(source, compiler.identity());
        remember.accept(binaryKey);
        return builds.loadCached(
                binaryKey,
                new Builds.Build(name, _ -> compiler.compile(source)),
                compiled -> loader.apply(Frontends.withKernels(compiled, written.kernels())));
    }

    private Translation translate(Job job) {
        Candidate.Foreign image = job.image();
        try (var _ = tracer.compile(image.name(), true)) {
            return image.frontend().translate(image.content(), job.dialect());
        }
    }

    /** The variants of one program. */
    private final class Variants implements LateVariants {
        private final Job job;
        private final Optional<Origin> origin;
        private final List<KernelInfo> kernels;
        // If the program came from the cache, it is null until a variant is needed that the cache does not have.
        private @Nullable Translation translation;

        private Variants(
                Job job, Optional<Origin> origin, List<KernelInfo> kernels, @Nullable Translation translation) {
            this.job = job;
            this.origin = origin;
            this.kernels = kernels;
            this.translation = translation;
        }

        @Override
        public <T> T load(int kernel, Variant variant, Function<Image, T> loader) {
            String name = kernels.get(kernel).name() + " of " + job.image().name() + ", " + variant;
            Optional<String> key =
                    origin.map(known -> CacheKey.of(known.key(), known.inputs(), kernels.get(kernel), variant));
            return key.flatMap(past::get)
                    .flatMap(earlier -> loadBinaryOf(earlier, name, loader))
                    .orElseGet(() -> {
                        Translation.ToSource written = write(name, kernel, variant);
                        Consumer<String> remember = binaryKey -> key.ifPresent(
                                place -> past.put(place, new PastTranslation(written.kernels(), binaryKey, false, "")));
                        return compile(job, name, written, remember, loader);
                    });
        }

        private Translation.ToSource write(String name, int kernel, Variant variant) {
            Specialiser specialiser = specialiserOf(kernel);
            try (var _ = tracer.compile(name, true)) {
                return specialiser.variant(kernel, variant);
            }
        }

        /** Launches are judged by the formulas that were loaded, so a variant must be written for those very ones. */
        private Specialiser specialiserOf(int kernel) {
            if (translation() instanceof Translation.ToSource written
                    && written.specialiser().isPresent()
                    && (origin.isEmpty() || written.inputs().equals(origin.map(Origin::inputs)))
                    && written.kernels().size() == kernels.size()
                    && CacheKey.of(written.kernels().get(kernel)).equals(CacheKey.of(kernels.get(kernel)))) {
                return written.specialiser().get();
            }
            throw new ImageException(job.image().name() + " no longer translates to the program that was loaded");
        }

        /** Only those who need the result wait here. */
        private synchronized Translation translation() {
            if (translation == null) {
                translation = translate(job);
            }
            return translation;
        }
    }
}
