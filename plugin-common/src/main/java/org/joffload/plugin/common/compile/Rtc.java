package org.joffload.plugin.common.compile;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.joffload.CompileException;
import org.joffload.OffloadException;
import org.joffload.plugin.common.LibraryFolders;
import org.joffload.spi.Image;
import org.joffload.spi.ImageInfo;
import org.joffload.spi.Source;
import org.jspecify.annotations.Nullable;

/** NVRTC or hipRTC, in whatever versions are installed. It is looked for when it is first needed. */
public final class Rtc implements AutoCloseable {
    /**
     * How one source is built.
     *
     * @param library the version that builds it
     * @param output the name of the result in the library's functions, such as {@code CUBIN}
     * @param options all of the options
     * @param prelude code that comes before the source
     */
    public record Plan(Path library, String output, List<String> options, String prelude) {}

    /** Raise this when a change to the options, the headers or the probe makes cached binaries wrong. */
    private static final int REVISION = 1;

    private static final String MAIN_FILE = "joffload-source.cu";

    // These compilers have built in what kernels use of them.
    private static final List<String> EMPTY_HEADERS = List.of(
            "assert.h",
            "cassert",
            "cuda.h",
            "cuda_runtime.h",
            "cuda_runtime_api.h",
            "device_launch_parameters.h",
            "hip/hip_runtime.h");
    private static final Pattern NVIDIA_LOCATION = Pattern.compile("(?m)^(\\S.*?)\\((\\d+)\\): ");

    private final ToolSearch.Tool tool;
    private final LibraryFolders.Habits habits;
    private final Map<String, String> standIns;
    private final CompilerChildren children;
    private volatile @Nullable ToolSearch search;

    /** The stand-ins are the texts of headers that this vendor's compiler lacks. */
    public Rtc(ToolSearch.Tool tool, LibraryFolders.Habits habits, Map<String, String> standIns, Duration timeout) {
        this.standIns = standIns;
        this.tool = tool;
        this.habits = habits;
        children = new CompilerChildren(new RtcTask(), timeout);
    }

    public ToolSearch search() {
        ToolSearch known = search;
        if (known == null) {
            known = tool.findLibrary(habits);
            search = known;
        }
        return known;
    }

    public String identity() {
        return search().require().stream()
                .map(ToolSearch::identityOf)
                .collect(joining("\n", tool.description() + " " + REVISION + "\n", ""));
    }

    /** Returns NVRTC's version, and then the architectures that it knows. */
    public List<String> about(Path library) {
        return List.of(text(run(library, List.of(RtcTask.ABOUT)).get(1)).split(" ", -1));
    }

    /**
     * Compiles, and returns the binary with the types of its kernels and globals.
     *
     * @param probe a plan that gives an ELF file, for the same source
     */
    public Image compile(Source source, Plan plan, Plan probe, Function<MemorySegment, Image> reader) {
        List<byte[]> reply = build(source, source.text(), plan);
        if (!isDone(reply)) {
            throw new CompileException(
                    source.name() + " does not compile with " + tool.description(),
                    NVIDIA_LOCATION
                            .matcher(text(reply.get(1)))
                            .replaceAll("$1:$2: ")
                            .replace(MAIN_FILE, source.name()));
        }
        Image image = reader.apply(MemorySegment.ofArray(reply.get(2)));
        ImageInfo typed = SignatureProbe.addTypes(
                image.info(),
                source,
                main -> Optional.of(build(source, main, probe))
                        .filter(Rtc::isDone)
                        .map(done -> done.get(2)));
        return new Image(typed, image.bytes());
    }

    @Override
    public void close() {
        children.close();
    }

    private List<byte[]> build(Source source, String main, Plan plan) {
        Stream<String> folders = source.includePaths().stream().map(path -> "-I" + path);
        String options = Stream.concat(folders, plan.options().stream())
                .map(option -> option + "\0")
                .collect(joining());
        List<String> request = new ArrayList<>(List.of(plan.output(), MAIN_FILE, plan.prelude() + main, options));
        Map<String, String> headers = new TreeMap<>(source.headers());
        standIns.forEach(headers::putIfAbsent);
        EMPTY_HEADERS.forEach(name -> headers.putIfAbsent(name, ""));
        // hipRTC crashes on a text of no length.
        headers.forEach((name, header) -> request.addAll(List.of(name, header + "\n")));
        return run(plan.library(), request);
    }

    private List<byte[]> run(Path library, List<String> request) {
        Stream<String> start = Stream.of(library.toString(), tool.description().toLowerCase(Locale.ROOT));
        List<byte[]> reply = children.run(
                tool.description(),
                Stream.concat(start, request.stream())
                        .map(word -> word.getBytes(UTF_8))
                        .toList());
        if (text(reply.getFirst()).equals(RtcTask.UNUSABLE)) {
            throw new OffloadException(
                    "cannot use " + library + " as " + tool.description() + ": " + text(reply.get(1)));
        }
        return reply;
    }

    private static boolean isDone(List<byte[]> reply) {
        return text(reply.getFirst()).equals(RtcTask.DONE);
    }

    private static String text(byte[] bytes) {
        return new String(bytes, UTF_8);
    }
}
