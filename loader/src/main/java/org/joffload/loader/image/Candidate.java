package org.joffload.loader.image;

import org.joffload.spi.Image;
import org.joffload.spi.ImageContent;
import org.joffload.spi.ImageFormat;

/** One thing that could be loaded: a source, or one of the binaries in an image. */
public sealed interface Candidate {
    String name();

    ImageFormat format();

    String target();

    /** Decoded source. */
    record Text(ImageContent content, ImageFormat format, String text) implements Candidate {
        @Override
        public String name() {
            return content.name();
        }

        @Override
        public String target() {
            return "";
        }
    }

    /** An inspected binary. */
    record Binary(String name, Image image) implements Candidate {
        @Override
        public ImageFormat format() {
            return image.info().format();
        }

        @Override
        public String target() {
            return image.info().target();
        }
    }
}
