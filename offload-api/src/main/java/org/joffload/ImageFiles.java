package org.joffload;

import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.joffload.spi.ImageContent;
import org.joffload.spi.ImageFormat;

/** Reads images from files and resources. */
final class ImageFiles {
    private static final int MAX_BYTES = 1 << 30;
    private static final Map<String, ImageFormat> LANGUAGES = Map.of(
            "cu",
            ImageFormat.CUDA_SOURCE,
            "cuh",
            ImageFormat.CUDA_SOURCE,
            "hip",
            ImageFormat.CUDA_SOURCE,
            "cl",
            ImageFormat.OPENCL_SOURCE,
            "class",
            ImageFormat.JAVA_CLASS);

    private ImageFiles() {}

    static ImageContent file(Path path) {
        String name = path.toString();
        if (Files.isDirectory(path)) {
            throw new ImageException("cannot read " + name + ": it is a folder");
        }
        Optional<String> folder =
                Optional.ofNullable(path.toAbsolutePath().getParent()).map(Path::toString);
        try (InputStream in = Files.newInputStream(path)) {
            if (Files.size(path) > MAX_BYTES) {
                throw new ImageException("cannot read " + name + ": it has " + Files.size(path)
                        + " bytes, and an image is limited to 1 GiB");
            }
            return content(name, languageOf(name), read(name, in), folder, Optional.empty());
        } catch (NoSuchFileException e) {
            throw new ImageException("cannot read " + path.toAbsolutePath() + ": no such file", e);
        } catch (IOException e) {
            throw new ImageException("cannot read " + name + ": " + e, e);
        }
    }

    static ImageContent resource(Class<?> owner, String name) {
        String absolute = name.startsWith("/") ? name : "/" + packageFolder(owner) + name;
        try (InputStream in = owner.getResourceAsStream(absolute)) {
            if (in == null) {
                throw new ImageException("no resource " + absolute + " is visible from " + owner.getName()
                        + (owner.getModule().isNamed() ? "; its module must open the resource's package" : ""));
            }
            Optional<String> folder = Optional.of(absolute.substring(0, absolute.lastIndexOf('/') + 1));
            return content(name, languageOf(name), read(name, in), folder, Optional.of(owner));
        } catch (IOException e) {
            throw new ImageException("cannot read the resource " + absolute + ": " + e, e);
        }
    }

    static ImageContent content(
            String name,
            Optional<ImageFormat> language,
            byte[] bytes,
            Optional<String> folder,
            Optional<Class<?>> owner) {
        return new ImageContent(
                name, language, MemorySegment.ofArray(bytes), folder, owner, Map.of(), List.of(), Map.of(), List.of());
    }

    private static String packageFolder(Class<?> owner) {
        return owner.getPackageName().isEmpty() ? "" : owner.getPackageName().replace('.', '/') + "/";
    }

    private static byte[] read(String name, InputStream in) throws IOException {
        byte[] bytes;
        try {
            bytes = in.readNBytes(MAX_BYTES);
        } catch (OutOfMemoryError e) {
            throw new ImageException("cannot read " + name + ": it does not fit in the Java heap (-Xmx)", e);
        }
        if (in.read() != -1) {
            throw new ImageException("cannot read " + name + ": an image is limited to 1 GiB");
        }
        return bytes;
    }

    private static Optional<ImageFormat> languageOf(String name) {
        String extension = name.substring(name.lastIndexOf('.') + 1);
        return Optional.ofNullable(LANGUAGES.get(extension.toLowerCase(Locale.ROOT)));
    }
}
