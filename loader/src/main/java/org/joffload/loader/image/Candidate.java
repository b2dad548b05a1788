package org.joffload.loader.image;

import org.joffload.spi.Image;
import org.joffload.spi.ImageContent;
import org.joffload.spi.ImageFormat;
import org.joffload.spi.ImageInfo;

/** One thing that could be loaded: a source, or one of the binaries in an image. */
public sealed interface Candidate {
    String name();

    ImageInfo info();

    /** Decoded source. */
    record Text(ImageContent content, ImageFormat format, String text) implements Candidate {
        @Override
        public String name() {
            return content.name();
        }

        @Override
        public ImageInfo info() {
            return ImageInfo.ofSource(format);
        }
    }

    /** An inspected binary. */
    record Binary(String name, Image image) implements Candidate {
        @Override
        public ImageInfo info() {
            return image.info();
        }
    }
}
