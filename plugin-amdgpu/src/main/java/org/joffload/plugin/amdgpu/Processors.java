package org.joffload.plugin.amdgpu;

import static java.util.stream.Collectors.toMap;

import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** AMD's processors as LLVM 20 knows them: their numbers in an ELF header, and the generic targets that cover them. */
final class Processors {
    private static final String NUMBERS = """
            900=2c 902=2d 904=2e 906=2f 908=30 909=31 90a=3f 90c=32 940=40 941=4b 942=4c 950=4f
            1010=33 1011=34 1012=35 1013=42 1030=36 1031=37 1032=38 1033=39 1034=3e 1035=3d 1036=45
            1100=41 1101=46 1102=47 1103=44 1150=43 1151=4a 1152=55 1153=58 1200=48 1201=4e
            9-generic=51 9-4-generic=5f 10-1-generic=52 10-3-generic=53 11-generic=54 12-generic=59""";
    private static final Map<Long, String> BY_NUMBER = Pattern.compile("(\\S+)=(\\w+)")
            .matcher(NUMBERS)
            .results()
            .collect(toMap(entry -> Long.parseLong(entry.group(2), 16), entry -> "gfx" + entry.group(1)));
    private static final Map<String, Pattern> FAMILIES = Map.of(
            "gfx9-generic", Pattern.compile("gfx90[02469c]"),
            "gfx9-4-generic", Pattern.compile("gfx9(4[012]|50)"),
            "gfx10-1-generic", Pattern.compile("gfx101[0-3]"),
            "gfx10-3-generic", Pattern.compile("gfx103[0-6]"),
            "gfx11-generic", Pattern.compile("gfx11[05][0-3]"),
            "gfx12-generic", Pattern.compile("gfx120[01]"));

    private static final Map<String, Pattern> FEATURES = Map.of(
            "xnack", Pattern.compile("gfx(9|101|10-1).*"), "sramecc", Pattern.compile("gfx9(0[68a]|[45].|-4.*)"));

    private Processors() {}

    static Optional<String> withNumber(long number) {
        return Optional.ofNullable(BY_NUMBER.get(number));
    }

    static boolean isKnown(String processor) {
        return BY_NUMBER.containsValue(processor);
    }

    static void checkFeature(String processor, String feature) {
        Pattern having = FEATURES.get(feature);
        if (having == null || (isKnown(processor) && !having.matcher(processor).matches())) {
            throw new IllegalArgumentException(processor + " has no feature " + feature);
        }
    }

    static boolean covers(String generic, String processor) {
        Pattern family = FAMILIES.get(generic);
        return family != null && family.matcher(processor).matches();
    }

    /** Returns whether a generic target is of a processor's generation: all of its name but the last two characters. */
    static boolean isSameGeneration(String generic, String processor) {
        return generic.endsWith("-generic")
                && processor.length() > 2
                && generic.startsWith(processor.substring(0, processor.length() - 2) + "-");
    }
}
