package org.joffload.loader.image;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A place where headers are looked for. */
sealed interface HeaderFolder {
    /**
     * A header that was found.
     *
     * @param identity equal for two finds of one header
     * @param name what diagnostics call it
     * @param text its decoded text
     * @param folder where its own quoted includes are looked for first
     */
    record Header(Object identity, String name, String text, HeaderFolder folder) {}

    Optional<Header> find(String name) throws IOException;

    /** A folder of the file system. */
    record OnDisk(Path path) implements HeaderFolder {
        @Override
        public Optional<Header> find(String name) throws IOException {
            Path file;
            try {
                file = path.resolve(name.replace('\\', '/'));
            } catch (InvalidPathException e) {
                return Optional.empty();
            }
            if (!Files.isRegularFile(file)) {
                return Optional.empty();
            }
            HeaderFolder folder = new OnDisk(requireNonNull(file.getParent()));
            return Optional.of(new Header(file.toRealPath(), file.toString(), text(Files.readAllBytes(file)), folder));
        }
    }

    /** A folder of resources, whose path starts and ends with a slash. */
    record InResources(Class<?> owner, String path) implements HeaderFolder {
        @Override
        public Optional<Header> find(String name) throws IOException {
            String resource = "/" + withoutDots(path + name);
            try (InputStream in = owner.getResourceAsStream(resource)) {
                if (in == null) {
                    return Optional.empty();
                }
                HeaderFolder folder = new InResources(owner, parentOf(resource));
                return Optional.of(new Header(resource, resource.substring(1), text(in.readAllBytes()), folder));
            }
        }
    }

    /** The headers that were given as text, seen from the folder that the prefix names. */
    record Given(Map<String, String> headers, String prefix) implements HeaderFolder {
        @Override
        public Optional<Header> find(String name) {
            String key = headers.containsKey(prefix + name) ? prefix + name : withoutDots(prefix + name);
            return Optional.ofNullable(headers.get(key))
                    .map(text -> new Header(
                            List.of(key), key, SourceText.normalise(text), new Given(headers, parentOf(key))));
        }
    }

    // The include may be in a branch that is never compiled, so it is the compiler that must object.
    private static String text(byte[] bytes) {
        return SourceText.decode(bytes).orElse("#error this header is not a text file\n");
    }

    private static String parentOf(String path) {
        return path.substring(0, path.lastIndexOf('/') + 1);
    }

    private static String withoutDots(String path) {
        Deque<String> parts = new ArrayDeque<>();
        for (String part : path.split("/", -1)) {
            if (part.equals("..")) {
                parts.pollLast();
            } else if (!part.isEmpty() && !part.equals(".")) {
                parts.addLast(part);
            }
        }
        return String.join("/", parts);
    }
}
