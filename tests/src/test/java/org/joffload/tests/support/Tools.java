package org.joffload.tests.support;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.joffload.KernelImage;

/** What scripts/test has put under .tools. A test that asks for something that is missing is skipped. */
public final class Tools {
    private static final Path ROOT = Path.of(System.getProperty("joffload.tools", "../.tools"))
            .toAbsolutePath()
            .normalize();

    private Tools() {}

    public static Path path(String name) {
        assumeTrue(
                Files.exists(ROOT.resolve(name)),
                "scripts/test has not made .tools/" + Path.of(name).getName(0));
        return ROOT.resolve(name);
    }

    /** Returns a file that tests/fixtures has built, or one of its sources. */
    public static Path fixture(String name) {
        Path source = ROOT.resolveSibling("tests/fixtures").resolve(name);
        return Files.exists(source) ? source : path("fixtures/" + name);
    }

    public static KernelImage image(String fixture) {
        return KernelImage.file(fixture(fixture));
    }

    public static byte[] bytes(String fixture) {
        try {
            return Files.readAllBytes(fixture(fixture));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Returns the settings for the vendors' own compilers, with no simulation between. */
    public static Map<String, String> realCompilers() {
        return new HashMap<>(Map.of(
                "OFFLOAD_NVRTC",
                path("cuda13").toString(),
                "OFFLOAD_HIPRTC",
                path("rocm").toString(),
                "OFFLOAD_CLANG",
                path("llvm/clang").toString()));
    }

    /** Runs one of the tools in a folder, and returns what it prints. */
    public static String run(Path folder, String tool, Object... arguments) throws IOException, InterruptedException {
        List<String> command = Stream.concat(Stream.of(path(tool)), Stream.of(arguments))
                .map(Object::toString)
                .toList();
        return Child.run(new ProcessBuilder(command).directory(folder.toFile()))
                .succeeded()
                .out();
    }
}
