package org.joffload.loader.image;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.foreign.MemorySegment;
import java.util.List;
import org.joffload.spi.Image;
import org.joffload.spi.ImageFormat;
import org.joffload.spi.ImageInfo;
import org.joffload.spi.KernelInfo;

/**
 * What the cache keeps of a translation, in the form of an image. It spares a new process the front end.
 *
 * @param binaryKey the key of what the translation's source was compiled to
 */
record PastTranslation(List<KernelInfo> kernels, String binaryKey, String inputs) {
    static PastTranslation from(Image entry) {
        String inputs = new String(entry.bytes().toArray(JAVA_BYTE), UTF_8);
        return new PastTranslation(entry.info().kernels(), entry.info().target(), inputs);
    }

    Image toEntry(ImageFormat language) {
        return new Image(
                new ImageInfo(language, binaryKey, kernels, List.of()), MemorySegment.ofArray(inputs.getBytes(UTF_8)));
    }
}
