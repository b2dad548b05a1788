package org.joffload.plugin.opencl;

import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jocl.CL;
import org.jocl.cl_program;
import org.joffload.CompileException;
import org.joffload.plugin.common.ScratchFolder;
import org.joffload.spi.Compiler;
import org.joffload.spi.Image;
import org.joffload.spi.ImageFormat;
import org.joffload.spi.ImageInfo;
import org.joffload.spi.KernelInfo;
import org.joffload.spi.Source;

/** Builds OpenCL C with the device's driver, and reads the signatures while the driver still tells them. */
final class OpenClCompiler implements Compiler<Source> {
    /** Raise this when a change to the options or the signatures makes cached images wrong. */
    private static final int REVISION = 1;

    private static final ImageFormat BINARY = new ImageFormat("OpenCL binary");

    private static final Pattern INCLUDE = Pattern.compile("(include\\b[^\"\\n]*\")([^\"\\n]+)");

    private final OpenClDevice device;

    OpenClCompiler(OpenClDevice device) {
        this.device = device;
    }

    @Override
    public String identity() {
        return "opencl " + REVISION + "\n" + device.found().driver();
    }

    @Override
    public Image compile(Source source) {
        if (source.headers().isEmpty()) {
            return compile(source, source.includePaths());
        }
        try (ScratchFolder folder = new ScratchFolder()) {
            source.headers().forEach(folder::write);
            List<Path> folders = Stream.concat(Stream.of(folder.path()), source.includePaths().stream())
                    .toList();
            return compile(withFullHeaderPaths(source, folder.path()), folders);
        }
    }

    /** PoCL does not search a folder with a space in its name, quoted or not. Headers find each other as neighbours. */
    private static Source withFullHeaderPaths(Source source, Path folder) {
        String text = INCLUDE.matcher(source.text())
                .replaceAll(include -> Matcher.quoteReplacement(
                        source.headers().containsKey(include.group(2))
                                ? include.group(1) + folder.resolve(include.group(2))
                                : include.group()));
        return new Source(
                source.name(), source.language(), text, source.headers(), source.includePaths(), source.options());
    }

    private Image compile(Source source, List<Path> folders) {
        List<String> words = new ArrayList<>(List.of("-cl-kernel-arg-info"));
        // Not every driver understands quotes, so they are used only where nothing else could work.
        folders.stream()
                .map(Path::toString)
                .forEach(path -> words.add("-I " + (path.contains(" ") ? '"' + path + '"' : path)));
        words.addAll(source.options());
        String options = String.join(" ", words);

        cl_program program = build(source, "", options);
        try {
            TypeProbe probe = new TypeProbe(device, extra -> build(source, extra, options));
            List<KernelInfo> kernels = Signatures.read(program, probe);
            byte[] binary = kernels.isEmpty() ? new byte[0] : Setup.binary(program);
            return new Image(
                    new ImageInfo(BINARY, device.found().info().name(), kernels, List.of()),
                    MemorySegment.ofArray(binary));
        } finally {
            Setup.release(program);
        }
    }

    private cl_program build(Source source, String extra, String options) {
        cl_program program = Setup.createProgram(device.context(), source.text() + extra);
        int status = Setup.build(program, device.found().handle(), options);
        if (status == CL.CL_SUCCESS) {
            return program;
        }
        try {
            String log = BuildLog.withUsersLines(
                    Setup.buildLog(program, device.found().handle()), source);
            String summary = source.name() + " does not compile on "
                    + device.found().info().id();
            throw new CompileException(
                    status == CL.CL_BUILD_PROGRAM_FAILURE
                            ? summary
                            : summary + " with the options " + options + ": "
                                    + Status.describe("clBuildProgram", status),
                    log);
        } finally {
            Setup.release(program);
        }
    }
}
