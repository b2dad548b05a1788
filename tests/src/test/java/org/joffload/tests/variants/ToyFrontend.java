package org.joffload.tests.variants;

import java.lang.foreign.MemorySegment;
import java.lang.reflect.Constructor;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.joffload.Extent;
import org.joffload.KernelImage;
import org.joffload.spi.Dialect;
import org.joffload.spi.Frontend;
import org.joffload.spi.ImageContent;
import org.joffload.spi.ImageFormat;
import org.joffload.spi.KernelInfo;
import org.joffload.spi.Source;
import org.joffload.spi.Specialiser;
import org.joffload.spi.TranslatedKernel.BuiltVariant;
import org.joffload.spi.Translation;
import org.joffload.spi.Variant;

/** A front end whose every image is the {@link Probe}. It counts its work. */
public final class ToyFrontend implements Frontend {
    /** How an image differs from the usual one. */
    enum Quirk {
        /** Its ABI is the first, and not the second. */
        FIRST_ABI,
        /** Its variants do not compile. */
        BROKEN,
        /** Its variants take blocks of at most 8 items. */
        NARROW
    }

    static final AtomicInteger TRANSLATIONS = new AtomicInteger();
    static final AtomicInteger VARIANTS = new AtomicInteger();
    /** Makes the formulas differ from what the same input gave before. */
    static volatile boolean drifts;

    static volatile Runnable duringVariant = () -> {};

    private static final ImageFormat TOY = new ImageFormat("toy");
    private static final List<Variant> USUAL = List.of(
            new Variant(Optional.of(new Extent(16, 1, 1)), Set.of(Probe.IN_RANGE, Probe.APART)),
            new Variant(Optional.empty(), Set.of(Probe.IN_RANGE)));

    static void reset() {
        TRANSLATIONS.set(0);
        VARIANTS.set(0);
        drifts = false;
        duringVariant = () -> {};
    }

    /** No factory makes an image in a language that JOffload does not ship. */
    static KernelImage image(Quirk... quirks) {
        List<String> options = List.of(quirks).stream().map(Quirk::name).toList();
        ImageContent content = new ImageContent(
                "toy",
                Optional.of(TOY),
                MemorySegment.ofArray(new byte[0]),
                Optional.empty(),
                Optional.empty(),
                Map.of(),
                options,
                Map.of(),
                List.of());
        try {
            Constructor<KernelImage> constructor = KernelImage.class.getDeclaredConstructor(ImageContent.class);
            constructor.setAccessible(true);
            return constructor.newInstance(content);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("cannot make an image", e);
        }
    }

    @Override
    public ImageFormat language() {
        return TOY;
    }

    @Override
    public boolean isCurrent(ImageContent image, String inputs) {
        return true;
    }

    @Override
    public Translation translate(ImageContent image, Dialect dialect) {
        TRANSLATIONS.incrementAndGet();
        Probe probe =
                new Probe(dialect, image.options().stream().map(Quirk::valueOf).toList(), drifts);
        Specialiser specialiser = new Specialiser() {
            @Override
            public Translation.ToSource variant(int kernel, Variant variant) {
                VARIANTS.incrementAndGet();
                duringVariant.run();
                return translation(dialect, probe.text("variant", variant), probe.info("variant", variant), null);
            }

            @Override
            public Translation.ToSource withUsualVariants() {
                String text = probe.generalText() + probe.text("fast", USUAL.get(0)) + probe.text("any", USUAL.get(1));
                List<BuiltVariant> built = List.of(
                        new BuiltVariant(USUAL.get(0), probe.info("fast", USUAL.get(0))),
                        new BuiltVariant(USUAL.get(1), probe.info("any", USUAL.get(1))));
                return translation(dialect, text, probe.generalInfo(built), null);
            }
        };
        return translation(dialect, probe.generalText(), probe.generalInfo(List.of()), specialiser);
    }

    private static Translation.ToSource translation(
            Dialect dialect, String text, KernelInfo kernel, Specialiser specialiser) {
        return new Translation.ToSource(
                new Source("toy", dialect.language(), text, Map.of(), List.of(), List.of()),
                List.of(kernel),
                Optional.of("nothing"),
                Optional.ofNullable(specialiser));
    }
}
