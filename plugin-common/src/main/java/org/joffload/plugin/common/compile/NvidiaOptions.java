package org.joffload.plugin.common.compile;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** An image may carry options for NVIDIA's compiler. Most mean nothing to g++ or clang, and a few have another name. */
public final class NvidiaOptions {
    private static final Pattern FLAG = Pattern.compile(
            "-G|--?(use_fast_math|lineinfo|generate-line-info|device-debug|restrict|expt-[\\w-]+|extended-lambda|default-device|extra-device-vectorization)");
    private static final Pattern WITH_VALUE = Pattern.compile(
            "--?(?<name>std|fmad|ftz|prec-div|prec-sqrt|arch|gpu-architecture|code|gpu-code|gencode|generate-code|maxrregcount|rdc|relocatable-device-code|Xptxas|ptxas-options)([= ](?<value>.*))?");

    private static final Pattern ARCHITECTURE =
            Pattern.compile("--?(arch|gpu-architecture|code|gpu-code|gencode|generate-code)(?<value>[= ].*)?");
    private static final Pattern NVCC_ONLY = Pattern.compile("-O[0-3s]?|-g|--?expt-[\\w-]+|--?extended-lambda");

    private NvidiaOptions() {}

    /** For the host's compiler, and for hipRTC, which is clang. */
    public static List<String> forOtherCompilers(List<String> options) {
        List<String> translated = new ArrayList<>();
        Iterator<String> words = options.iterator();
        while (words.hasNext()) {
            String option = words.next();
            Matcher valued = WITH_VALUE.matcher(option);
            if (valued.matches()) {
                String value =
                        valued.group("value") != null ? valued.group("value") : words.hasNext() ? words.next() : "";
                translate(valued.group("name"), value).ifPresent(translated::add);
            } else if (!FLAG.matcher(option).matches()) {
                translated.add(option);
            }
        }
        return translated;
    }

    /** NVRTC refuses some options that nvcc takes: it always optimises, and the device decides the architecture. */
    public static List<String> forNvrtc(List<String> options) {
        List<String> kept = new ArrayList<>();
        Iterator<String> words = options.iterator();
        while (words.hasNext()) {
            String option = words.next();
            Matcher architecture = ARCHITECTURE.matcher(option);
            if (architecture.matches() && architecture.group("value") == null && words.hasNext()) {
                words.next();
            } else if (!architecture.matches() && !NVCC_ONLY.matcher(option).matches()) {
                kept.add(option);
            }
        }
        return kept;
    }

    private static Optional<String> translate(String name, String value) {
        if (name.equals("fmad") && value.equals("false")) {
            return Optional.of("-ffp-contract=off");
        }
        // Our headers need C++17, which takes the older dialects' kernels too.
        boolean isNewEnough = name.equals("std") && !value.matches(".*\\+\\+(98|03|0x|11|14)");
        return isNewEnough ? Optional.of("-std=" + value) : Optional.empty();
    }
}
