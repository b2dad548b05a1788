package org.joffload.plugin.amdgpu;

import static java.util.stream.Collectors.joining;

import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.joffload.spi.Fit;

/**
 * A processor and the features that are set on or off, such as {@code gfx90a:sramecc+:xnack-}.
 *
 * @param processor its name
 * @param features whether each is on; one that is missing may be either
 */
record TargetId(String processor, Map<String, Boolean> features) {
    private static final Pattern TEXT = Pattern.compile("gfx\\d[0-9a-z-]{1,30}(?::[a-z]{1,20}[+-]){0,8}");

    TargetId {
        features = Collections.unmodifiableMap(new TreeMap<>(features));
    }

    static Optional<TargetId> parse(String text) {
        if (!TEXT.matcher(text).matches()) {
            return Optional.empty();
        }
        List<String> parts = List.of(text.split(":", -1));
        Map<String, Boolean> features = new HashMap<>();
        parts.stream().skip(1).forEach(part -> features.put(part.substring(0, part.length() - 1), part.endsWith("+")));
        return Optional.of(new TargetId(parts.getFirst(), features));
    }

    /** Judges code for this target on a device. The more features it is built for, the better. */
    Fit fitOn(TargetId device) {
        Fit.Level level;
        if (processor.equals(device.processor)) {
            level = Fit.Level.EXACT;
        } else if (Processors.covers(processor, device.processor)) {
            level = Fit.Level.COMPATIBLE;
        } else if (Processors.isSameGeneration(processor, device.processor)
                && !(Processors.isKnown(processor) && Processors.isKnown(device.processor))) {
            level = Fit.Level.UNKNOWN;
        } else {
            return new Fit.Refused("the processor is " + device.processor);
        }
        return features.entrySet().stream()
                .filter(feature -> !feature.getValue().equals(device.features.get(feature.getKey())))
                .findFirst()
                .<Fit>map(feature -> new Fit.Refused("it needs " + text(feature) + ", and the device is " + device))
                .orElse(new Fit.Accepted(level, features.size()));
    }

    @Override
    public String toString() {
        return processor
                + features.entrySet().stream()
                        .map(feature -> ":" + text(feature))
                        .collect(joining());
    }

    private static String text(Map.Entry<String, Boolean> feature) {
        return feature.getKey() + (feature.getValue() ? "+" : "-");
    }
}
