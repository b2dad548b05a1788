package org.joffload.cudafrontend.preprocess;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;
import org.joffload.formats.PlainText;
import org.joffload.spi.Source;

/** Finds the user's headers. Most were gathered beforehand, and only those that a macro names are still on disk. */
final class Headers {
    /** A header's text, under a name that is the same for each find of it. */
    record File(String identity, String text, Optional<Path> folder) {}

    private final Source source;

    Headers(Source source) {
        this.source = source;
    }

    Optional<File> find(String name, File includer, Token directive) {
        String given = source.headers().get(name);
        if (given != null) {
            return Optional.of(new File(name, given, Optional.empty()));
        }
        try {
            for (Path folder : Stream.concat(includer.folder().stream(), source.includePaths().stream())
                    .toList()) {
                Path file = folder.resolve(name);
                if (Files.isRegularFile(file)) {
                    Path real = file.toRealPath();
                    String text =
                            textOf(real).orElseThrow(() -> new SourceError(directive, name + " is not a text file"));
                    return Optional.of(new File(real.toString(), text, Optional.ofNullable(real.getParent())));
                }
            }
            return Optional.empty();
        } catch (IOException | InvalidPathException e) {
            throw new SourceError(directive, "cannot read " + name + ": " + e);
        }
    }

    private static Optional<String> textOf(Path file) throws IOException {
        return PlainText.of(MemorySegment.ofArray(Files.readAllBytes(file)))
                .map(bytes -> new String(bytes.getBytes(ISO_8859_1), UTF_8).replace("\uFEFF", ""));
    }
}
