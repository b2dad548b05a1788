package org.joffload;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.io.Serial;
import java.io.Serializable;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.joffload.spi.ImageContent;
import org.joffload.spi.ImageFormat;
import org.jspecify.annotations.Nullable;

/**
 * The stored form of a {@link KernelImage}. Users keep it, so a component may be added but never renamed, retyped or
 * removed. One that was added is null in older streams.
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record SerializedImage(
        String name,
        @Nullable String language,
        byte[] bytes,
        @Nullable String folder,
        @Nullable Class<?> resourceOwner,
        Map<String, String> defines,
        List<String> options,
        Map<String, String> headers,
        List<String> includePaths,
        @Nullable List<KernelImage> linked)
        implements Serializable {

    static SerializedImage of(ImageContent content) {
        return new SerializedImage(
                content.name(),
                content.language().map(ImageFormat::name).orElse(null),
                content.bytes().toArray(JAVA_BYTE),
                content.folder().orElse(null),
                content.resourceOwner().orElse(null),
                new LinkedHashMap<>(content.defines()),
                new ArrayList<>(content.options()),
                new LinkedHashMap<>(content.headers()),
                new ArrayList<>(content.includePaths()),
                new ArrayList<>(content.linked().stream().map(KernelImage::new).toList()));
    }

    @Serial
    private Object readResolve() {
        return new KernelImage(new ImageContent(
                name,
                Optional.ofNullable(language).map(ImageFormat::new),
                MemorySegment.ofArray(bytes),
                Optional.ofNullable(folder),
                Optional.ofNullable(resourceOwner),
                defines,
                options,
                headers,
                includePaths,
                linked == null
                        ? List.of()
                        : linked.stream().map(KernelImage::content).toList()));
    }
}
