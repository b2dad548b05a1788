package org.joffload.loader.headers;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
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
    record Found(String identity, String name, String text, HeaderFolder folder) {}

    Optional<Found> find(String name, Lookups lookups) throws IOException;

    /** A folder of the file system. */
    record OnDisk(Path path) implements HeaderFolder {
        @Override
        public Optional<Found> find(String name, Lookups lookups) throws IOException {
            Path file;
            try {
                file = path.resolve(name.replace('\\', '/'));
            } catch (InvalidPathException e) {
                return Optional.empty();
            }
            return lookups.read(file.toString())
                    .map(text -> new Found(
                            lookups.identityOf(file),
                            file.toString(),
                            text,
                            new OnDisk(requireNonNull(file.getParent()))));
        }
    }

    /** A folder of resources, whose path starts and ends with a slash. */
    record InResources(String root, String path) implements HeaderFolder {
        @Override
        public Optional<Found> find(String name, Lookups lookups) throws IOException {
            String resource = "/" + withoutDots(path + name);
            HeaderFolder folder = new InResources(root, parentOf(resource));
            return lookups.read(root + resource)
                    .map(text -> new Found(root + resource, resource.substring(1), text, folder));
        }
    }

    /** The headers that were given as text, seen from the folder that the prefix names. */
    record Given(Map<String, String> headers, String prefix) implements HeaderFolder {
        @Override
        public Optional<Found> find(String name, Lookups lookups) {
            if (headers.isEmpty()) {
                return Optional.empty();
            }
            String key = headers.containsKey(prefix + name) ? prefix + name : withoutDots(prefix + name);
            return Optional.ofNullable(headers.get(key))
                    .map(text -> new Found(
                            "given:" + key, key, SourceText.normalise(text), new Given(headers, parentOf(key))));
        }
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
