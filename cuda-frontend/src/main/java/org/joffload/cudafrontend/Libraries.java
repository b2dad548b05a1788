package org.joffload.cudafrontend;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.joffload.cudafrontend.preprocess.Preprocessed;
import org.joffload.plugin.common.Resources;

/**
 * Chooses the headers for device code. They go by the names that it uses and not by what the file includes, since most of
 * that is for the host, and the rest may be slow to compile or missing on this platform.
 */
final class Libraries {
    /** Headers of CUDA's for which we have our own, for wherever NVIDIA's are not at hand. */
    private record Portable(String cudaHeader, String ownHeader, Pattern names) {}

    /** Headers of ours that give HIP's names to what a portable header has, whether that is NVIDIA's or ours. */
    private record HipNames(String ownHeader, Pattern names) {}

    /** Headers that only NVIDIA's toolkit has. They are included if the user did and the names are used. */
    private record OfToolkit(Pattern headers, Pattern names) {}

    /** Stands among the names if the user has operators outside classes. */
    static final String OWN_OPERATORS = "own operators";

    private static final Pattern VECTOR = Pattern.compile("(make_)?(uchar|u?int|float|double)[234]");
    private static final Pattern HIP_CONSTANT = Pattern.compile("HIP_(INF|NAN|PI|L2E|LN2|SQRT)\\w*");
    private static final String FOLDER = "joffload/";
    private static final List<Portable> PORTABLE = List.of(
            new Portable(
                    "cuda_fp16.h",
                    "half.h",
                    Pattern.compile(
                            "(__)?(nv_)?half2?(_raw)?|make_half2|__half\\w+|__\\w+(2|_as_)half\\w*|CUDART_\\w+_FP16")),
            new Portable(
                    "cuda_bf16.h",
                    "bfloat16.h",
                    Pattern.compile("(__)?(nv|hip)_bfloat16\\w*|(make|_)_\\w*bfloat16\\w*|CUDART_\\w+_BF16")),
            new Portable("cooperative_groups.h", "groups.h", Pattern.compile("cooperative_groups")),
            new Portable("math_constants.h", "math_constants.h", Pattern.compile("CUDART_\\w+|" + HIP_CONSTANT)),
            new Portable(
                    "cuComplex.h",
                    "complex.h",
                    Pattern.compile(
                            "(make_)?cu(Float|Double)?Complex\\w*|cuC(real|imag|abs|add|sub|mul|div|fma|onj)f?")),
            new Portable(
                    "vector_types.h", "wide_vectors.h", Pattern.compile("(make_)?(u?long(long)?|double)4_(16|32)a")));
    private static final List<HipNames> HIP_NAMES = List.of(
            new HipNames("hip_bfloat16.h", Pattern.compile("__hip_bfloat16\\w*")),
            new HipNames("hip_constants.h", HIP_CONSTANT));
    private static final List<OfToolkit> OF_TOOLKIT = List.of(
            ofToolkit("cooperative_groups/.*", "cooperative_groups"),
            ofToolkit("cub/.*", "cub"),
            ofToolkit("thrust/(complex|pair|tuple|functional|swap)\\.h", "thrust"),
            ofToolkit("cuda/.*", "cuda"),
            ofToolkit("curand_kernel\\.h", "curand\\w*"),
            ofToolkit("mma\\.h", "wmma"),
            ofToolkit("cuda_(pipeline|awbarrier)\\w*\\.h", "__pipeline_\\w+|__mbarrier\\w+|nvcuda"),
            ofToolkit("cuda_fp[468]\\.h", "__nv_(cvt_\\w+|fp[468]\\w*)"));
    private static final Pattern STANDARD = Pattern.compile(
            "[a-z_]+|(assert|ctype|errno|float|inttypes|limits|math|memory|malloc|signal|std\\w+|strings?|time)\\.h");
    private static final Pattern STANDARD_FOR_DEVICE =
            Pattern.compile("array|complex|functional|numeric|tuple|optional|bit|bitset|cfenv|iterator|numbers");
    private static final Pattern RUNTIME = Pattern.compile(
            "(cuda(_(runtime(_api)?|device_runtime_api|profiler_api|occupancy|fp16|bf16|\\w+_interop)|GL|EGL|Typedefs|Profiler)?"
                    + "|device_(launch_parameters|types|(atomic_|double_)?functions)|(vector|driver|texture|surface)_(types|functions)"
                    + "|builtin_types|host_defines|math_(constants|functions)|sm_\\d+\\w+|cuComplex|cooperative_groups(/\\w+)?|hip/\\w+)\\.h");
    private static final Pattern HOST_LIBRARY = Pattern.compile(
            "(unistd|omp|mpi|pthread|getopt|[wW]indows|nccl|nv(ToolsExt\\w*|ml|rtc|jpeg)|npp\\w*|cu(blas|dnn|fft|rand|solver|sparse|til)\\w*|helper_(cuda|functions|timer|string|image|gl|cuda_gl))\\.h|(sys|GL|thrust|nvtx3|opencv2|boost|gtest|torch)/.*");
    private static final Pattern CUDA_WARP =
            Pattern.compile("__(shfl\\w*|ballot|any|all|match_any|match_all|reduce_\\w+)_sync|__syncwarp");
    private static final Pattern WITHOUT_MASK = Pattern.compile("__(shfl(_up|_down|_xor)?|ballot|any|all|lane_id)");
    private static final Pattern WARP =
            Pattern.compile(CUDA_WARP + "|" + WITHOUT_MASK + "|__activemask|warpSize|cooperative_groups");
    private static final Pattern OWN_INCLUDE = Pattern.compile("#include \"" + FOLDER + "(.+)\"");

    private final Toolchain toolchain;
    private final Set<String> names;
    private final List<String> included;
    private final boolean isHip;

    /** The names are those that device code uses and does not declare. */
    Libraries(Toolchain toolchain, Set<String> names, List<Preprocessed.Include> leftOut, boolean isHip) {
        this.toolchain = toolchain;
        this.names = names;
        this.isHip = isHip;
        included = leftOut.stream().map(Preprocessed.Include::name).toList();
    }

    private static OfToolkit ofToolkit(String headers, String names) {
        return new OfToolkit(Pattern.compile(headers), Pattern.compile(names));
    }

    /** Returns whether a header is one of a system or a well-known library, and so holds none of the user's settings. */
    static boolean isWellKnown(String header) {
        return isProvided(header)
                || HOST_LIBRARY.matcher(header).matches()
                || OF_TOOLKIT.stream()
                        .anyMatch(each -> each.headers().matcher(header).matches());
    }

    /** Returns whether device code gets what it can use of a header without that header. */
    static boolean isProvided(String header) {
        return STANDARD.matcher(header).matches() || RUNTIME.matcher(header).matches();
    }

    /** Returns those of our headers that a text leads to, by the names under which they are included. */
    static Map<String, String> ownHeadersIn(String text) {
        Map<String, String> headers = new TreeMap<>();
        Deque<String> texts = new ArrayDeque<>(List.of(text));
        while (!texts.isEmpty()) {
            OWN_INCLUDE
                    .matcher(texts.remove())
                    .results()
                    .map(include -> include.group(1))
                    .filter(name -> !headers.containsKey(FOLDER + name))
                    .forEach(name -> {
                        texts.add(new String(
                                Resources.read(Libraries.class.getResourceAsStream("include/" + name), name), UTF_8));
                        headers.put(FOLDER + name, texts.getLast());
                    });
        }
        return headers;
    }

    /** Returns the directives that every source starts with. */
    static String basics() {
        return own("basics.h");
    }

    String directives() {
        StringBuilder lines = new StringBuilder(basics());
        if (toolchain.platform() == Platform.AMD && uses(WARP) && hasWarpsOf32()) {
            lines.append(own("amd_warps.h"));
        }

        if (toolchain.platform() == Platform.CPU && names.contains("new")) {
            lines.append(include("new"));
        }
        if (names.contains("std")) {
            lines.append(toolchain.platform() == Platform.CPU ? standardHeaders() : own("std.h"));
        }
        for (Portable library : PORTABLE) {
            if (uses(library.names())) {
                lines.append(toolchain.hasToolkitHeaders() ? include(library.cudaHeader()) : own(library.ownHeader()));
            }
        }
        HIP_NAMES.stream().filter(hip -> uses(hip.names())).forEach(hip -> lines.append(own(hip.ownHeader())));
        if (toolchain.hasToolkitHeaders()) {
            OF_TOOLKIT.stream()
                    .filter(library -> uses(library.names()))
                    .forEach(library ->
                            includedOf(library.headers()).forEach(header -> lines.append(includeIfPresent(header))));
        }
        // These define macros, which the headers above must not see.
        if (toolchain.platform() == Platform.NVIDIA && uses(WITHOUT_MASK)) {
            lines.append(own("nvidia_warps.h"));
        }
        if (toolchain.platform() == Platform.AMD && !isHip && names.contains(OWN_OPERATORS) && uses(VECTOR)) {
            lines.append(own("amd_vectors.h"));
        }
        return lines.toString();
    }

    static String includeIfPresent(String header) {
        return "#if __has_include(<" + header + ">)\n" + include(header) + "#endif\n";
    }

    /** HIP source knows that a wavefront may have 64 lanes, unless it was made from CUDA's by renaming. */
    private boolean hasWarpsOf32() {
        return !isHip
                || names.contains("cooperative_groups")
                || (uses(CUDA_WARP) && uses(Pattern.compile("(?i)0xffffffffu?")));
    }

    private String standardHeaders() {
        return Stream.concat(
                        Stream.of("algorithm", "cmath", "cstdint", "cstdio", "cstring", "limits"),
                        includedOf(STANDARD_FOR_DEVICE))
                .map(Libraries::includeIfPresent)
                .collect(joining());
    }

    private Stream<String> includedOf(Pattern headers) {
        return included.stream().filter(headers.asMatchPredicate());
    }

    private boolean uses(Pattern wanted) {
        return names.stream().anyMatch(wanted.asMatchPredicate());
    }

    private static String include(String header) {
        return "#include <" + header + ">\n";
    }

    private static String own(String header) {
        return "#include \"" + FOLDER + header + "\"\n";
    }
}
