package org.joffload.loader.image;

import java.util.List;
import org.joffload.loader.headers.Lookup;
import org.joffload.spi.Image;

/** An image, and the places where its compile looked for headers. */
record Built(Image image, List<Lookup> lookups) {
    Built(Image image) {
        this(image, List.of());
    }
}
