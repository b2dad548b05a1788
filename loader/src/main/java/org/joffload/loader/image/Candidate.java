package org.joffload.loader.image;

import static java.util.stream.Collectors.joining;

import java.util.List;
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

    /** An image in a language that no device takes. Its kernels are known only if it has been inspected. */
    record Foreign(ImageContent content, Frontend frontend, List<KernelInfo> kernels) implements Candidate {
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
