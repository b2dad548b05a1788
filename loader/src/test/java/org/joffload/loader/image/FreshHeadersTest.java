package org.joffload.loader.image;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.joffload.KernelImage;
import org.joffload.loader.support.Environments;
import org.joffload.loader.support.Settings;
import org.joffload.loader.trace.Tracer;
import org.joffload.spi.CompileTarget;
import org.joffload.spi.Compiler;
import org.joffload.spi.Fit;
import org.joffload.spi.Image;
import org.joffload.spi.ImageFormat;
import org.joffload.spi.ImageInfo;
import org.joffload.spi.Includes;
import org.joffload.spi.Source;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The cache under a compiler that finds headers. Its image's target is the text that it has read. */
final class FreshHeadersTest {
    @TempDir
    Path folder;

    private final Map<String, String> variables = new HashMap<>();
    private int compiles;
    private Runnable duringCompile = () -> {};

    @Test
    void eachNewHeaderHidesThoseLaterInTheOrder() throws IOException {
        variables.put("CPATH", ":" + folder.resolve("cpath"));
        variables.put("CPLUS_INCLUDE_PATH", folder.resolve("cplus").toString());
        KernelImage image = KernelImage.file(write("main/main.cu", "#include <h.h>"))
                .includePath(folder.resolve("path"))
                .options("-idirafter", folder + "/after", "-isystem", folder + "/system", "-I" + folder + "/option");
        Images sameProcess = newImages();
        assertThat(load(sameProcess, image)).isEqualTo("missing");

        for (String place : List.of("after", "cplus", "cpath", "main", "system", "option", "path")) {
            write(place + "/h.h", place);
            assertThat(load(sameProcess, image)).isEqualTo(place);
            assertThat(load(newImages(), image)).isEqualTo(place);
        }
        assertThat(compiles).isEqualTo(8);
        assertThat(load(sameProcess, image.header("h.h", "given"))).isEqualTo("given");
    }

    @Test
    void anEditThatKeepsSizeAndTimeIsSeenAndUndoingItCostsNoCompile() throws IOException {
        write("first/h.h", "#include_next <h.h>");
        KernelImage image = KernelImage.cuda("#include <h.h>")
                .includePath(folder.resolve("first"))
                .includePath(folder);
        for (String text : List.of("één", "twé", "één", "twé")) {
            Path file = Files.writeString(folder.resolve("h.h"), text + "\r\n", UTF_16BE);
            Files.setLastModifiedTime(file, FileTime.fromMillis(0));
            assertThat(load(newImages(), image)).isEqualTo(text);
        }
        assertThat(compiles).isEqualTo(2);
    }

    @Test
    void aLateKernelSeesTheHeadersOfItsLoadEvenIfThatWasCached() throws IOException {
        KernelImage image = KernelImage.cuda("#include <a.h>\n#include <b.h>").includePath(folder);
        write("a.h", "old");
        load(newImages(), image);
        Images images = newImages();
        LateKernels early = program(images, image).source().orElseThrow();
        assertThat(compiles).isEqualTo(1);

        write("a.h", "new");
        write("b.h", "found");
        LateKernels later = program(images, image).source().orElseThrow();

        assertThat(later.load("k<1>", FreshHeadersTest::textOf)).isEqualTo("new found");
        assertThat(early.load("k<1>", FreshHeadersTest::textOf)).isEqualTo("old missing");
    }

    @Test
    void whatTheCompilerReadsItselfCountsEvenIfItChangesMeanwhile() throws IOException {
        Path header = write("own.h", "before");
        KernelImage image = KernelImage.cuda("read " + header);
        duringCompile = () -> editAfterAMoment(header);
        assertThat(load(newImages(), image)).isEqualTo("before");

        duringCompile = () -> {};
        assertThat(load(newImages(), image)).isEqualTo("after");
        assertThat(load(newImages(), image)).isEqualTo("after");
        assertThat(compiles).isEqualTo(2);
    }

    @Test
    void nvidiasLibrariesAreLeftToItsCompilerAndTheirNeighboursAreNot() throws IOException {
        write("thrust/device_vector.h", "theirs");
        write("cuda/mine.h", "mine");
        KernelImage image = KernelImage.cuda("#include <thrust/device_vector.h>\n#include <cuda/mine.h>");

        assertThat(load(newImages(), image.includePath(folder))).isEqualTo("missing mine");
    }

    /** A file's time moves in steps of some milliseconds. */
    private static void editAfterAMoment(Path header) {
        try {
            Thread.sleep(30);
            Files.writeString(header, "after");
        } catch (IOException | InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    private Path write(String name, String text) throws IOException {
        Files.createDirectories(folder.resolve(name).getParent());
        return Files.writeString(folder.resolve(name), text);
    }

    private Images newImages() {
        Settings settings = Environments.settings(Map.of("OFFLOAD_CACHE_DIR", folder + "/cache"), variables);
        return new Images(List.of(), settings, Tracer.withoutProfile(settings.log()));
    }

    private String load(Images images, KernelImage image) {
        return textOf(program(images, image).image());
    }

    private ProgramImage program(Images images, KernelImage image) {
        return images.load(images.candidates(image).getFirst(), new Reader(), program -> program);
    }

    private static String textOf(Image image) {
        return image.info().target();
    }

    private final class Reader implements CompileTarget, Compiler<Source> {
        @Override
        public Fit fit(ImageInfo image) {
            return new Fit.Accepted(Fit.Level.SOURCE, 0);
        }

        @Override
        public Compiler<Source> compiler(ImageFormat language) {
            return this;
        }

        @Override
        public void close() {}

        @Override
        public String identity() {
            return "reader";
        }

        @Override
        public boolean findsHeaders() {
            return true;
        }

        @Override
        public Image compile(Source source) {
            compiles++;
            String text = read(source.text(), source.includes());
            duringCompile.run();
            return new Image(
                    new ImageInfo(new ImageFormat("text"), text, List.of(), List.of()),
                    MemorySegment.ofArray(new byte[1]));
        }

        private String read(String text, Includes includes) {
            return text.lines()
                    .filter(line -> !line.isEmpty() && !line.startsWith("#line"))
                    .map(line -> readLine(line, includes))
                    .collect(joining(" "));
        }

        private String readLine(String line, Includes includes) {
            if (line.startsWith("read ")) {
                return readItself(Path.of(line.substring("read ".length())), includes);
            } else if (!line.startsWith("#include")) {
                return line;
            }
            String name = line.substring(line.indexOf('<') + 1, line.length() - 1);
            Optional<Includes.Header> header =
                    line.startsWith("#include_next") ? includes.findNext(name) : includes.find(name, false);
            return header.map(found -> read(found.text(), found.includes())).orElse("missing");
        }

        private String readItself(Path file, Includes includes) {
            includes.dependOn(file);
            try {
                return Files.readString(file);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
