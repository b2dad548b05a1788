package org.joffload.loader.image;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.joffload.ImageException;
import org.joffload.KernelImage;
import org.joffload.formats.OffloadBinaryWriter;
import org.joffload.formats.Payload;
import org.joffload.internal.objects.ObjectFrontend;
import org.joffload.loader.support.Settings;
import org.joffload.loader.trace.Tracer;
import org.joffload.spi.CompileTarget;
import org.joffload.spi.Dialect;
import org.joffload.spi.Image;
import org.joffload.spi.ImageContent;
import org.joffload.spi.PluginProvider;
import org.joffload.spi.Translation;

/** Inspects and compiles images with no device, for the command line. */
public final class AheadOfTime {
    private final List<PluginProvider> providers;
    private final Settings settings;
    private final Images images;

    public AheadOfTime(List<PluginProvider> providers, Settings settings) {
        this.providers = providers;
        this.settings = settings;
        images = new Images(providers, settings, Tracer.withoutProfile(settings.log()));
    }

    /** Returns the binaries in an image, or the source that it is. Nothing is compiled. */
    public List<Candidate> inspect(KernelImage image) {
        return images.candidates(image).stream()
                .map(candidate -> candidate instanceof Candidate.Foreign foreign ? withKernels(foreign) : candidate)
                .toList();
    }

    private static Candidate withKernels(Candidate.Foreign image) {
        Translation translation = image.frontend().translate(withLambdas(image), Dialect.GPU);
        return new Candidate.Foreign(image.content(), image.frontend(), translation.kernels());
    }

    private static ImageContent withLambdas(Candidate.Foreign image) {
        return image.frontend() instanceof ObjectFrontend
                ? image.withOptions(List.of(ObjectFrontend.LAMBDAS)).content()
                : image.content();
    }

    /** Returns the source that a front end writes for an image, with the usual variants. */
    public String generatedSource(KernelImage image, Dialect dialect) {
        if (images.candidates(image).getFirst() instanceof Candidate.Foreign foreign
                && Translations.withUsualVariants(foreign.frontend().translate(withLambdas(foreign), dialect))
                        instanceof Translation.ToSource translation) {
            return translation.source().text();
        }
        throw new IllegalArgumentException(
                "source is generated only for a class file, CUDA C++ or HIP, which " + image + " is not");
    }

    /** Returns the code that a target's compiler would get for CUDA C++. */
    public String listing(KernelImage image, String targetName) {
        if (!(images.candidates(image).getFirst() instanceof Candidate.Text text)) {
            throw new IllegalArgumentException(image + " is not source");
        }
        try (CompileTarget target = targetNamed(targetName)) {
            return target.listing(images.sourceOf(text))
                    .orElseThrow(() ->
                            new IllegalArgumentException("the back end of " + targetName + " cannot show its code"));
        }
    }

    /** Returns those of some targets that take an image, with the compilers that are installed. */
    public List<String> targetsThatTake(KernelImage image, List<String> targetNames) {
        List<Candidate> candidates = images.candidates(image);
        return targetNames.stream()
                .filter(name -> {
                    try (CompileTarget target = targetNamed(name)) {
                        return Ranking.of(candidates, name, target).best().isPresent();
                    }
                })
                .toList();
    }

    /** Returns an LLVM offload binary with an image for each target. */
    public byte[] compile(KernelImage image, List<String> targetNames) {
        return compile(image, targetNames, _ -> {});
    }

    /** Likewise, and names each target as its build starts. */
    public byte[] compile(KernelImage image, List<String> targetNames, Consumer<String> onStart) {
        List<Candidate> candidates = images.candidates(image);
        Map<String, CompileTarget> targets = new LinkedHashMap<>();
        try {
            // A mistake in the last name should not cost the builds before it.
            targetNames.forEach(name -> targets.computeIfAbsent(name, this::targetNamed));
            List<Payload> payloads = new ArrayList<>();
            targets.forEach((name, target) -> {
                onStart.accept(name);
                build(candidates, name, target)
                        .forEach(built -> payloads.add(StoredImages.store(built, target.triple())));
            });
            return OffloadBinaryWriter.write(payloads);
        } finally {
            targets.values().forEach(CompileTarget::close);
        }
    }

    private List<Image> build(List<Candidate> candidates, String name, CompileTarget target) {
        Ranking ranking = Ranking.of(candidates, name, target);
        Candidate best = ranking.best().orElseThrow(() -> Ranking.nothingFits(name, ranking.refusals()));
        List<Image> built = images.buildWhole(best, target);
        built.forEach(image -> image.info().obstacle().ifPresent(obstacle -> {
            throw new ImageException(best.name() + " for " + name + ": " + obstacle);
        }));
        return built;
    }

    private CompileTarget targetNamed(String name) {
        return providers.stream()
                .flatMap(provider -> provider.target(name, settings).stream())
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("no back end knows the target \"" + name
                        + "\"; targets look like sm_90, compute_75, gfx90a, gfx90a:xnack+, host or x86-64-v3"));
    }
}
