package org.joffload.spi;

import java.lang.foreign.MemorySegment;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What a {@link org.joffload.KernelImage} holds, as the user gave it. Plugins get a {@link Source} or an {@link Image}
 * instead.
 *
 * @param name what messages call the image
 * @param language the source language, where the factory or the file's extension tells it
 * @param bytes undecoded source, or a binary; empty for a Java class that is the {@code resourceOwner}
 * @param folder the folder of the file or resource
 * @param resourceOwner for a resource, the class through which its neighbours are found
 * @param defines macro names and their text, in order
 * @param options compiler options
 * @param headers header names and their text
 * @param includePaths absolute folders to search for headers
 * @param linked the other sources that make one program with this one; none of them has linked sources itself
 */
public record ImageContent(
        String name,
        Optional<ImageFormat> language,
        MemorySegment bytes,
        Optional<String> folder,
        Optional<Class<?>> resourceOwner,
        Map<String, String> defines,
        List<String> options,
        Map<String, String> headers,
        List<String> includePaths,
        List<ImageContent> linked) {

    /** The option that {@link org.joffload.KernelImage#unchecked()} adds. */
    public static final String UNCHECKED = "--unchecked";

    /** Copies the collections and makes the bytes read-only. */
    public ImageContent {
        bytes = bytes.asReadOnly();
        defines = Collections.unmodifiableMap(new LinkedHashMap<>(defines));
        options = List.copyOf(options);
        headers = Map.copyOf(headers);
        includePaths = List.copyOf(includePaths);
        linked = List.copyOf(linked);
    }

    /** Describes an image that is linked with no other. */
    public ImageContent(
            String name,
            Optional<ImageFormat> language,
            MemorySegment bytes,
            Optional<String> folder,
            Optional<Class<?>> resourceOwner,
            Map<String, String> defines,
            List<String> options,
            Map<String, String> headers,
            List<String> includePaths) {
        this(name, language, bytes, folder, resourceOwner, defines, options, headers, includePaths, List.of());
    }

    /** Returns this image by itself, and then those that are linked with it. */
    public List<ImageContent> units() {
        return Stream.concat(Stream.of(withLinked(List.of())), linked.stream()).toList();
    }

    /** Returns this image with other sources linked to it. */
    public ImageContent withLinked(List<ImageContent> others) {
        return new ImageContent(
                name, language, bytes, folder, resourceOwner, defines, options, headers, includePaths, others);
    }
}
