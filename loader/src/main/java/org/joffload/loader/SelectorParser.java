package org.joffload.loader;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.joffload.DeviceInfo;
import org.joffload.DeviceKind;
import org.joffload.loader.Selector.Step;

/** The one reader of selectors. Every device id is a selector. */
final class SelectorParser {
    // These only tell a jar that is left out, which a list of preferences passes over, from a typing mistake.
    private static final Set<String> DOCUMENTED_BACKENDS = Set.of("cuda", "amdgpu", "hip", "opencl", "host");
    private static final Pattern UUID_TERM =
            Pattern.compile("(?:gpu-)?(\\p{XDigit}{8}(?:-\\p{XDigit}{4}){3}-\\p{XDigit}{12})");
    private static final Pattern INDEX = Pattern.compile("\\d{1,9}");

    private final List<Backend> backends;

    SelectorParser(List<Backend> backends) {
        this.backends = backends;
    }

    /** Throws {@link IllegalArgumentException} with the reason if the text cannot be read. */
    Selector parse(String description, String text) {
        List<String> terms = Stream.of(text.toLowerCase(Locale.ROOT).split(",", -1))
                .map(String::strip)
                .filter(term -> !term.isEmpty())
                .toList();
        List<Step> steps = new ArrayList<>();
        List<String> missing = new ArrayList<>();
        for (String term : terms.isEmpty() ? List.of("auto") : terms) {
            steps.addAll(parseTerm(term, missing));
        }
        return new Selector(description, steps, missing);
    }

    /** Returns the steps of {@code auto} for some kinds of device. */
    List<Step> auto(Predicate<DeviceKind> kinds) {
        record Ranked(int rank, Step step) {}
        List<Ranked> ranked = new ArrayList<>();
        for (Backend backend : backends) {
            for (DeviceKind kind : DeviceKind.values()) {
                Integer rank = backend.autoRanks().get(kind);
                if (rank != null && kinds.test(kind)) {
                    ranked.add(new Ranked(rank, new Step(backend, device -> device.kind() == kind)));
                }
            }
        }
        return ranked.stream()
                .sorted(Comparator.comparingInt(Ranked::rank))
                .map(Ranked::step)
                .toList();
    }

    private List<Step> parseTerm(String term, List<String> missing) {
        if (term.equals("auto")) {
            return auto(_ -> true);
        }
        if (term.equals("gpu")) {
            return auto(kind -> kind == DeviceKind.GPU);
        }
        Matcher uuid = UUID_TERM.matcher(term);
        if (uuid.matches()) {
            Optional<UUID> wanted = Optional.of(UUID.fromString(uuid.group(1)));
            return backends.stream()
                    .map(backend -> new Step(backend, device -> device.uuid().equals(wanted)))
                    .toList();
        }
        String[] parts = term.split(":", 2);
        String name = parts[0].strip();
        Optional<Backend> backend =
                backends.stream().filter(each -> each.names().contains(name)).findFirst();
        if (backend.isEmpty() && !DOCUMENTED_BACKENDS.contains(name)) {
            String known =
                    backends.stream().flatMap(each -> each.names().stream()).collect(joining(", "));
            throw new IllegalArgumentException("\"" + name + "\" is not a back end (installed: " + known
                    + "), gpu, auto or a UUID" + MergedJar.advice());
        }
        Predicate<DeviceInfo> test = parts.length == 1 ? _ -> true : parseQualifier(name, parts[1].strip());
        if (backend.isEmpty()) {
            missing.add(name);
        }
        return backend.map(each -> new Step(each, test)).stream().toList();
    }

    private static Predicate<DeviceInfo> parseQualifier(String backend, String qualifier) {
        if (INDEX.matcher(qualifier).matches()) {
            int index = Integer.parseInt(qualifier);
            return device -> device.index() == index;
        }
        return switch (qualifier) {
            case "gpu" -> device -> device.kind() == DeviceKind.GPU;
            case "cpu" -> device -> device.kind() == DeviceKind.CPU || device.kind() == DeviceKind.HOST;
            case "accelerator" -> device -> device.kind() == DeviceKind.ACCELERATOR;
            default ->
                throw new IllegalArgumentException(
                        "\"" + backend + ":\" takes an index, gpu, cpu or accelerator, not \"" + qualifier + "\"");
        };
    }
}
