package org.joffload.cli;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.joffload.KernelImage;
import org.joffload.loader.Providers;
import org.joffload.loader.image.AheadOfTime;
import org.joffload.loader.image.Candidate;
import org.joffload.loader.support.Settings;
import org.joffload.spi.Dialect;
import org.joffload.spi.ImageInfo;
import org.joffload.spi.KernelInfo;
import org.joffload.spi.ParameterInfo;
import org.joffload.spi.TranslatedKernel;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "inspect", description = "Shows the images, targets, kernels and parameters in a file. Needs no GPU.")
final class InspectCommand implements Callable<Integer> {
    @Parameters(
            paramLabel = "FILE",
            description =
                    "A class file, PTX, a cubin, fatbin, code object, offload binary or bundle, LLVM IR, or a host file with one of them.")
    Path file = Path.of("");

    @Option(names = "--json", description = "Prints JSON.")
    boolean json;

    @Option(
            names = "--source",
            paramLabel = "cuda|opencl|host",
            description = "Prints the source that is generated for a class file.")
    @Nullable
    String source;

    @Mixin
    ClassOptions classOptions = new ClassOptions();

    @Override
    public Integer call() throws IOException {
        AheadOfTime tool = new AheadOfTime(Providers.find(), new Settings(Map.of()));
        KernelImage image = classOptions.applyTo(KernelImage.file(file));
        if (source != null) {
            System.out.print(tool.generatedSource(image, dialectOf(source)));
            return 0;
        }
        List<Candidate> images = tool.inspect(image);
        if (json) {
            Json.print(out -> ImageJson.write(out, file, images));
        } else {
            System.out.println(file + ": " + Units.count(images.size(), "image", "images"));
            images.forEach(InspectCommand::print);
        }
        return 0;
    }

    private static Dialect dialectOf(String name) {
        return switch (name.toLowerCase(Locale.ROOT)) {
            case "cuda", "hip", "amdgpu" -> Dialect.GPU.with(Dialect.Extension.VARIANTS, Dialect.Extension.FAULT_FLAG);
            case "opencl" -> Dialect.OPENCL.with(Dialect.Extension.VARIANTS);
            case "host" -> Dialect.CPU;
            default -> throw new IllegalArgumentException("--source takes cuda, opencl or host; got " + name);
        };
    }

    static Optional<String> refusalOf(KernelInfo kernel) {
        return kernel.translated().flatMap(TranslatedKernel::refusal);
    }

    static String summary(Candidate image) {
        ImageInfo info = image.info();
        return info.format()
                + (info.target().isEmpty() ? "" : " for " + info.target())
                + (image instanceof Candidate.Binary binary
                        ? ", " + Units.bytes(binary.image().bytes().byteSize())
                        : "");
    }

    private static void print(Candidate image) {
        ImageInfo info = image.info();
        List<String> lines = new ArrayList<>();
        info.obstacle().ifPresent(obstacle -> lines.add("cannot run: " + obstacle));
        info.needs().forEach((what, value) -> lines.add(what + ": " + (value.isEmpty() ? "none" : value)));
        for (KernelInfo kernel : info.kernels()) {
            refusalOf(kernel)
                    .ifPresentOrElse(
                            reason -> ("kernel " + kernel.name() + " cannot be translated: " + reason)
                                    .lines()
                                    .forEach(lines::add),
                            () -> lines.add("kernel " + describe(kernel, info)));
            kernel.translated().stream()
                    .flatMap(translated -> translated.variants().stream())
                    .forEach(built -> lines.add("  " + built.variant()));
        }
        info.absentKernels().forEach((name, reason) -> lines.add("no kernel " + name + ": " + reason));
        info.globals()
                .forEach(global -> lines.add(
                        "global " + global.name() + " (" + Units.count(global.byteSize(), "byte", "bytes") + ")"));
        if (info.obstacle().isEmpty() && info.kernels().isEmpty()) {
            boolean isCompiled =
                    image instanceof Candidate.Binary && !info.format().name().endsWith("LLVM IR");
            lines.add(
                    isCompiled
                            ? "no kernels"
                            : "its kernels are known once it is compiled: inspect what joffload compile makes of it");
        }
        System.out.println("\n" + PrintableText.of(summary(image)));
        lines.forEach(line -> System.out.println("  " + PrintableText.of(line)));
    }

    private static String describe(KernelInfo kernel, ImageInfo image) {
        boolean isOverloaded = !kernel.name().equals(kernel.symbol())
                && image.kernels().stream()
                                .filter(other -> other.name().equals(kernel.name()))
                                .limit(2)
                                .count()
                        > 1;
        // An overload from source has its types in its name.
        return kernel.name().replaceFirst("(?<=[\\w>])\\((?![^<]*>$).*\\)$", "")
                + kernel.parameters().stream().map(ParameterInfo::declaration).collect(joining(", ", "(", ")"))
                + kernel.requiredBlock().map(block -> ", in blocks of " + block).orElse("")
                + (isOverloaded ? ", as " + kernel.symbol() : "");
    }
}
