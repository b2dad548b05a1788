package org.joffload.loader.image;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.stream.Stream;
import org.joffload.internal.objects.ObjectFrontend;
import org.joffload.spi.Frontend;
import org.joffload.spi.Image;
import org.joffload.spi.ImageContent;
import org.joffload.spi.ImageFormat;
import org.joffload.spi.ImageInfo;
import org.joffload.spi.KernelInfo;

/** One thing that could be loaded: a source, or one of the binaries in an image. */
public sealed interface Candidate {
    String name();

    ImageInfo info();

    /** Decoded source, and the sources that are linked with it. */
    record Text(ImageContent content, ImageFormat format, String text, List<Text> linked) implements Candidate {
        @Override
        public String name() {
            return content.name()
                    + linked.stream().map(unit -> " + " + unit.name()).collect(joining());
        }

        @Override
        public ImageInfo info() {
            return ImageInfo.ofSource(format);
        }
    }

    /**
     * An image in a language that no device takes. Its kernels are known only if it has been inspected.
     *
     * @param isLambda whether it has a translation for each shape of what it captures
     */
    record Foreign(ImageContent content, Frontend frontend, List<KernelInfo> kernels, boolean isLambda)
            implements Candidate {
        Foreign(ImageContent content, Frontend frontend, List<KernelInfo> kernels) {
            this(content, frontend, kernels, false);
        }

        /** Returns it with more options for its front end. */
        public Foreign withOptions(List<String> more) {
            ImageContent changed = new ImageContent(
                    content.name(),
                    content.language(),
                    content.bytes(),
                    content.folder(),
                    content.resourceOwner(),
                    content.defines(),
                    Stream.concat(content.options().stream(), more.stream()).toList(),
                    content.headers(),
                    content.includePaths());
            return new Foreign(changed, frontend, kernels, isLambda);
        }

        public Foreign withCapacities(List<Integer> capacities) {
            String numbers = capacities.stream().map(String::valueOf).collect(joining(","));
            return capacities.isEmpty() ? this : withOptions(List.of(ObjectFrontend.CAPACITIES + numbers));
        }

        @Override
        public String name() {
            return content.name();
        }

        @Override
        public ImageInfo info() {
            return new ImageInfo(frontend.language(), "", kernels, List.of());
        }
    }

    /** An inspected binary, and all the images of its file. Those of other units are loaded with it. */
    record Binary(String name, Image image, List<Image> ofFile) implements Candidate {
        public Binary(String name, Image image) {
            this(name, image, List.of(image));
        }

        public boolean hasOtherUnits() {
            return ofFile.stream().anyMatch(other -> other.unit() != image.unit());
        }

        @Override
        public ImageInfo info() {
            return image.info();
        }
    }
}
