package org.joffload.loader.image;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.SequencedMap;

/** The images that were last compiled or inspected, by key, bounded in number and size. */
final class RecentImages {
    private static final int MAX_KEYS = 256;
    private static final long MAX_BYTES = 256L << 20;

    private final SequencedMap<String, List<Built>> images = new LinkedHashMap<>(16, 0.75f, true);
    private long bytes;

    synchronized Optional<List<Built>> get(String key) {
        return Optional.ofNullable(images.get(key));
    }

    synchronized void put(String key, List<Built> value) {
        List<Built> replaced = images.put(key, value);
        bytes += sizeOf(value) - (replaced == null ? 0 : sizeOf(replaced));
        while (images.size() > MAX_KEYS || (bytes > MAX_BYTES && images.size() > 1)) {
            bytes -= sizeOf(images.pollFirstEntry().getValue());
        }
    }

    private static long sizeOf(List<Built> images) {
        return images.stream()
                .mapToLong(each -> each.image().bytes().byteSize())
                .sum();
    }
}
