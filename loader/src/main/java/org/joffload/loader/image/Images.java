package org.joffload.loader.image;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.joffload.ImageException;
import org.joffload.KernelImage;
import org.joffload.loader.headers.HeaderFiles;
import org.joffload.loader.headers.SourceText;
import org.joffload.loader.image.Builds.Build;
import org.joffload.loader.support.Settings;
import org.joffload.loader.trace.Tracer;
import org.joffload.spi.CompileTarget;
import org.joffload.spi.Compiler;
import org.joffload.spi.Frontend;
import org.joffload.spi.Image;
import org.joffload.spi.ImageContent;
import org.joffload.spi.ImageFormat;
import org.joffload.spi.PluginProvider;
import org.joffload.spi.Source;

/** Takes a user's images to binaries that a plugin can load, reading and compiling each only once. */
public final class Images {
    private final Settings settings;
    private final Inspection inspection;
    private final RecentImages recent = new RecentImages();
    private final Builds builds;
    private final Translations translations;

    public Images(List<PluginProvider> providers, Settings settings, Tracer tracer) {
        this.settings = settings;
        inspection = new Inspection(providers);
        DiskCache disk = new DiskCache(settings);
        builds = new Builds(recent, disk, settings.log(), tracer);
        translations = new Translations(builds, disk, settings.log(), tracer);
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
    public <T> T load(Candidate candidate, CompileTarget target, Function<ProgramImage, T> loader) {
        return switch (candidate) {
            case Candidate.Foreign foreign -> translations.load(foreign, target, loader);
            case Candidate.Binary binary -> loadUnits(binary, target, loader);
            case Candidate.Text text -> loadText(text, target, loader);
        };
    }

    /** Returns what the cached translation of an image was made from, if that is what it would be made from now. */
    public Optional<String> currentInputs(Candidate.Foreign image, CompileTarget target) {
        return translations.currentInputs(image, target);
    }

    /** Returns the candidate's binary, or one for each of its units, for a file whose user may have no compiler. */
    List<Image> buildWhole(Candidate candidate, CompileTarget target) {
        return candidate instanceof Candidate.Foreign foreign
                ? List.of(translations.buildWhole(foreign, target))
                : load(candidate, target, ProgramImage::units);
    }

    /** The best image of each other unit of its file goes with it. Where none fits, that unit's kernels say why. */
    private <T> T loadUnits(Candidate.Binary binary, CompileTarget target, Function<ProgramImage, T> loader) {
        Map<Integer, List<Candidate>> units = new TreeMap<>();
        binary.ofFile()
                .forEach(image -> units.computeIfAbsent(image.unit(), _ -> new ArrayList<>())
                        .add(new Candidate.Binary(binary.name(), image)));
        units.remove(binary.image().unit());
        List<Image> others = new ArrayList<>();
        Map<String, String> absent = new HashMap<>();
        units.forEach((number, unit) -> {
            Ranking ranking = Ranking.of(unit, "this device", target);
            if (ranking.best().orElse(null) instanceof Candidate.Binary best) {
                others.add(loadBinary(best, target, image -> image.inUnit(number)));
            } else {
                String reason = "no image of its source fits: " + String.join("; ", ranking.refusals());
                unit.forEach(each -> each.info().kernels().forEach(kernel -> absent.put(kernel.name(), reason)));
            }
        });
        return loadBinary(binary, target, image -> {
            absent.putAll(image.info().absentKernels());
            Image first = new Image(
                    image.info().withAbsentKernels(absent),
                    image.bytes(),
                    binary.image().unit());
            return loader.apply(new ProgramImage(first, Optional.empty(), Optional.empty(), others));
        });
    }

    /** For CUDA source, the loader also gets the way to compile more of the very same text and headers. */
    private <T> T loadText(Candidate.Text text, CompileTarget target, Function<ProgramImage, T> loader) {
        Compiler<Source> compiler = target.compiler(text.format());
        HeaderFiles files = new HeaderFiles();
        Assembled whole = new SourceAssembler(text, settings).assemble(files, compiler.findsHeaders());
        LateKernels late = new LateKernels() {
            @Override
            public Stream<String> texts() {
                return Stream.concat(whole.texts(), files.texts());
            }

            @Override
            public <R> R load(String name, Function<Image, R> joiner) {
                return loadSource(whole.forKernel(name), files, compiler, joiner);
            }
        };
        Optional<LateKernels> source =
                Optional.of(late).filter(_ -> text.format().equals(ImageFormat.CUDA_SOURCE));
        return loadSource(
                whole, files, compiler, image -> loader.apply(new ProgramImage(image, source, Optional.empty())));
    }

    /** Returns CUDA source for a back end to read, outside the cache. */
    Source sourceOf(Candidate.Text text) {
        HeaderFiles files = new HeaderFiles();
        return new SourceAssembler(text, settings).assemble(files, true).reading(files.newLookups());
    }

    /** Stops the compiles that are running, and refuses more: the runtime is closing. */
    public void cancelCompiles() {
        builds.cancelAll();
    }

    private List<Candidate> candidates(ImageContent content) {
        Optional<Frontend> frontend = Frontends.of(content);
        if (frontend.isPresent()) {
            return List.of(new Candidate.Foreign(content, frontend.get(), List.of()));
        }
        if (content.language().isPresent()) {
            Optional<String> text = SourceText.decode(content.bytes().toArray(JAVA_BYTE));
            if (text.isPresent()) {
                return List.of(new Candidate.Text(content, content.language().get(), text.get(), linkedTo(content)));
            }
        }
        if (!content.linked().isEmpty()) {
            throw notLinkable(content);
        }
        List<Image> binaries = inspect(content);
        if (binaries.isEmpty()) {
            throw new ImageException(content.name() + " " + Inspection.whyNothingIn(content));
        }
        return binaries.stream()
                .<Candidate>map(image -> new Candidate.Binary(content.name(), image, binaries))
                .toList();
    }

    private static List<Candidate.Text> linkedTo(ImageContent content) {
        return content.linked().stream()
                .map(unit -> new Candidate.Text(
                        unit,
                        ImageFormat.CUDA_SOURCE,
                        SourceText.decode(unit.bytes().toArray(JAVA_BYTE)).orElseThrow(() -> notLinkable(unit)),
                        List.of()))
                .toList();
    }

    private static ImageException notLinkable(ImageContent unit) {
        return new ImageException("cannot link " + unit.name() + ": it is not text, and only source can be linked");
    }

    private List<Image> inspect(ImageContent content) {
        String key = CacheKey.of(content.bytes());
        return recent.get(key)
                .map(known -> known.stream().map(Built::image).toList())
                .orElseGet(() -> {
                    try {
                        List<Image> found = inspection.imagesIn(content.bytes());
                        recent.put(key, found.stream().map(Built::new).toList());
                        return found;
                    } catch (ImageException e) {
                        throw new ImageException(content.name() + ": " + e.getMessage(), e);
                    } catch (OutOfMemoryError e) {
                        throw new ImageException(
                                content.name() + ": what it holds does not fit in the Java heap (-Xmx)", e);
                    }
                });
    }

    private <T> T loadBinary(Candidate.Binary binary, CompileTarget target, Function<Image, T> loader) {
        Image image = binary.image();
        Optional<Compiler<Image>> lowering = target.lowering(image.info().format());
        if (lowering.isEmpty()) {
            return loader.apply(image);
        }
        Build build = new Build(binary.name(), _ -> lowering.get().compile(image));
        return builds.loadCached(CacheKey.of(image, lowering.get().identity()), build, loader);
    }

    private <T> T loadSource(
            Assembled assembled, HeaderFiles files, Compiler<Source> compiler, Function<Image, T> loader) {
        Build build = new Build(assembled.source().name(), lookups -> compiler.compile(assembled.reading(lookups)));
        return assembled.isCacheable()
                ? builds.loadCached(assembled.key(compiler.identity()), files, build, loader)
                : loader.apply(builds.compile(build, files.newLookups()));
    }
}
