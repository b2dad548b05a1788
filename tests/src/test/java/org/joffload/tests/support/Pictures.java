package org.joffload.tests.support;

import static java.awt.image.BufferedImage.TYPE_INT_RGB;

import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Path;
import javax.imageio.ImageIO;
import org.joffload.examples.edges.Picture;

/** Pictures for the demo. Its own has 24 megapixels, which takes seconds. */
public final class Pictures {
    private Pictures() {}

    public static Path writeJpeg(Path file, int width, int height) throws IOException {
        BufferedImage image = new BufferedImage(width, height, TYPE_INT_RGB);
        image.setRGB(0, 0, width, height, Picture.generate(width, height).rgb(), 0, width);
        ImageIO.write(image, "jpg", file.toFile());
        return file;
    }
}
