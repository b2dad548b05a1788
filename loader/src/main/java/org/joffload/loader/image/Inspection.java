package org.joffload.loader.image;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.joffload.ImageException;
import org.joffload.formats.Allowance;
import org.joffload.formats.Bytes;
import org.joffload.formats.Containers;
import org.joffload.formats.LlvmIr;
import org.joffload.formats.Payload;
import org.joffload.loader.support.Log;
import org.joffload.spi.Image;
import org.joffload.spi.ImageContent;
import org.joffload.spi.ImageFormat;
import org.joffload.spi.ImageInfo;
import org.joffload.spi.PluginProvider;

/** Finds the images in a binary: opens the containers, and has the plugins read what is inside. */
final class Inspection {
    private static final String SPIR_V_MAGIC = "\003\002\043\007";

    private final List<PluginProvider> providers;

    Inspection(List<PluginProvider> providers) {
        this.providers = providers;
    }

    List<Image> imagesIn(MemorySegment file) {
        Bytes whole = new Bytes("container", file);
        Allowance unpacked = new Allowance(file.byteSize());
        // A plugin bounds what one payload expands to; this bounds them all together.
        Allowance kept = new Allowance(file.byteSize());
        List<Image> images = new ArrayList<>();
        for (Payload payload : Containers.open(file, unpacked)) {
            long size = payload.bytes().byteSize();
            kept.spend(size, whole, "an image's size");
            List<Image> found = read(payload);
            kept.spend(
                    Math.max(
                            0,
                            found.stream()
                                            .mapToLong(image -> image.bytes().byteSize())
                                            .sum()
                                    - size),
                    whole,
                    "an image's plain size");
            found.forEach(_ -> kept.countImage(whole));
            images.addAll(found);
        }
        return List.copyOf(images);
    }

    /** Says what a file is, of which no image is known. */
    static String whyNothingIn(ImageContent content) {
        Bytes bytes = new Bytes("file", content.bytes());
        if (bytes.hasAt(0, "!<arch>\n")) {
            return "is a static library; extract an object file from it, or link it";
        }
        if (bytes.hasAt(0, "\177ELF")) {
            return "is an ELF file with no kernels that an installed back end knows";
        }
        return "is not a binary that an installed back end knows"
                + (content.language().isPresent()
                        ? ", and it is not text"
                        : "; a source file needs the extension .cu, .cuh, .hip or .cl");
    }

    private List<Image> read(Payload payload) {
        Optional<Image> stored = StoredImages.open(payload);
        if (stored.isPresent()) {
            return List.of(stored.get());
        }
        List<Image> known = providers.stream()
                .flatMap(provider -> inspectWith(provider, payload.bytes()).stream())
                .map(image -> withTarget(image, payload.property(Payload.ARCH)).inUnit(payload.unit() + image.unit()))
                .toList();
        return known.isEmpty() ? foreign(payload).stream().toList() : known;
    }

    /** A plugin's own bug must not keep the others from their images. */
    private static List<Image> inspectWith(PluginProvider provider, MemorySegment bytes) {
        try {
            return provider.inspect(bytes);
        } catch (ImageException damaged) {
            throw damaged;
        } catch (RuntimeException | LinkageError | AssertionError e) {
            Log.warn("the " + provider.names().getFirst() + " plugin failed to read an image: " + e);
            return List.of();
        }
    }

    /** IR need not name its processor, but its container may. */
    private static Image withTarget(Image image, String arch) {
        ImageInfo info = image.info();
        if (!info.target().isEmpty() || arch.equals("generic")) {
            return image;
        }
        return new Image(info.withTarget(arch), image.bytes());
    }

    /** What can be named is listed, so that the user learns why it does not run. */
    private static Optional<Image> foreign(Payload payload) {
        Optional<LlvmIr> ir = LlvmIr.read(payload.bytes());
        boolean isSpirV = new Bytes("SPIR-V", payload.bytes()).hasAt(0, SPIR_V_MAGIC);
        if (ir.isEmpty() && !isSpirV && payload.properties().isEmpty()) {
            return Optional.empty();
        }
        String format = ir.isPresent() ? "LLVM IR" : isSpirV ? "SPIR-V" : "unknown format";
        String triple = ir.map(LlvmIr::triple).orElse(payload.property(Payload.TRIPLE));
        String target = (triple + " " + payload.property(Payload.ARCH)).strip();
        ImageInfo info = ImageInfo.unusable(new ImageFormat(format), target, "no installed back end takes it");
        return Optional.of(new Image(info, payload.bytes(), payload.unit()));
    }
}
