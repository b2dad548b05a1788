package org.joffload.tests.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.awt.image.BufferedImage;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.imageio.ImageIO;
import org.joffload.cli.Main;
import org.joffload.tests.support.Checkout;
import org.joffload.tests.support.Child;
import org.joffload.tests.support.Target;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

final class CommandLineTest {
    @TempDir
    Path folder;

    private final Map<String, String> environment = new HashMap<>();

    @BeforeEach
    void useOwnCache() {
        environment.put("OFFLOAD_CACHE_DIR", folder.resolve("cache").toString());
    }

    @ParameterizedTest
    @CsvSource({"GCC, jpg", "POCL, png"})
    void theDemoFindsTheEdgesOfAPictureAndItsSecondRunCompilesNothing(Target target, String format) throws Exception {
        environment.putAll(target.settings());
        environment.put("OFFLOAD_INFO", "compile");
        BufferedImage photo = new BufferedImage(203, 101, BufferedImage.TYPE_INT_RGB);
        for (int i = 0; i < 203 * 101; i++) {
            photo.setRGB(i % 203, i / 203, i % 203 < 96 ? 0x202020 : 0xE0E0E0);
        }
        String name = "ma photo d'été." + format;
        ImageIO.write(photo, format, folder.resolve(name).toFile());

        Child first = joffload("demo", name, "-o", "edges.png").succeeded();
        Child second = joffload("demo", name).succeeded();

        assertThat(first.out())
                .contains("203 x 101", target.isOpenCl() ? "opencl:0" : "host:0", "every pixel matches")
                .containsPattern("blur +\\d+\\.\\d ms");
        assertThat(first.err()).contains("compiled for");
        assertThat(second.err()).contains("found in the cache").doesNotContain("compiled for");
        BufferedImage edges = ImageIO.read(folder.resolve("edges.png").toFile());
        assertThat(IntStream.of(20, 96, 180).map(x -> edges.getRaster().getSample(x, 50, 0)))
                .containsExactly(0, 255, 0);

        Files.writeString(folder.resolve("cache/notes.txt"), "mine");
        // A translation and a binary, for the program and on OpenCL for a variant of each of its six kernels.
        String entries = target.isOpenCl() ? "14 entries" : "2 entries";
        assertThat(joffload("cache").succeeded().out()).contains(entries);
        assertThat(joffload("cache", "--clear").succeeded().out()).contains("removed " + entries);
        assertThat(folder.resolve("cache").toFile().list()).containsExactly("notes.txt");
    }

    @Test
    void theDemoNamesWhatIsWrongWithItsFiles() throws Exception {
        Files.writeString(folder.resolve("text.png"), "not a picture");
        assertThat(joffload("demo", "absent.jpg"))
                .isEqualTo(new Child(1, "", "joffload: cannot read absent.jpg: no such file\n"));
        assertThat(joffload("demo", "text.png").err())
                .isEqualTo("joffload: cannot read text.png: it is not a PNG or JPEG\n");
        assertThat(joffload("demo", "text.png", "-o", "text.png").err()).contains("it is the picture itself");
        assertThat(joffload("demo", "-o", "nowhere/edges.png").err()).contains("there is no folder");
        assertThat(folder.resolve("text.png")).hasContent("not a picture");
    }

    @Test
    void devicesListsIdsAndWhyABackEndHasNone() throws Exception {
        environment.put(
                "OCL_ICD_VENDORS",
                Files.createDirectory(folder.resolve("no drivers")).toString());
        assertThat(joffload("devices").succeeded().out())
                .containsPattern("host:0 .*\\(selected\\)")
                .containsPattern("opencl is unavailable: .*OpenCL library");
        assertThat(joffload("devices", "--json").succeeded().out())
                .contains("\"selected\" : \"host:0\"", "\"opencl\" : \"");
    }

    @Test
    void anUnknownSelectorOrSettingIsOneLine() throws Exception {
        environment.put("OFFLOAD_DEVICE", "hots");
        Child child = joffload("demo");
        assertThat(child.exitCode()).isEqualTo(1);
        assertThat(child.err()).hasLineCount(1).contains("OFFLOAD_DEVICE=hots", "available: ", "host:0");
        environment.put("OFFLOAD_POOL_SIZE", "lots");
        assertThat(joffload("devices").err()).hasLineCount(1).contains("OFFLOAD_POOL_SIZE=lots");
    }

    @ParameterizedTest
    @ValueSource(strings = {"joffload", "scripts/test"})
    void withNoJdk25TheScriptsSaySoInOneLine(String script) throws Exception {
        Path bin = Files.createDirectories(folder.resolve("jdk-17/bin"));
        Files.writeString(bin.resolveSibling("release"), "JAVA_VERSION=\"17.0.15\"\n");
        Files.setPosixFilePermissions(
                Files.createFile(bin.resolve("javac")), PosixFilePermissions.fromString("rwx------"));
        ProcessBuilder builder =
                new ProcessBuilder(Checkout.ROOT.resolve(script).toString()).directory(folder.toFile());
        builder.environment().merge("PATH", bin.toString(), (path, first) -> first + File.pathSeparator + path);
        builder.environment()
                .putAll(Map.of("JAVA_HOME", bin.getParent().toString(), "JOFFLOAD_JDK_FOLDERS", folder.toString()));
        assertThat(Child.run(builder))
                .isEqualTo(new Child(1, "", "joffload: no JDK 25 was found; install one, or point JAVA_HOME at it\n"));
    }

    private Child joffload(String... arguments) throws Exception {
        Path temporary = Files.createDirectories(folder.resolve("fichiers temporaires"));
        Stream<String> start = Stream.of(
                "-Djava.io.tmpdir=" + temporary, "-Duser.language=fr", "-Duser.country=FR", Main.class.getName());
        return Child.run(Child.java(
                folder, environment, Stream.concat(start, Stream.of(arguments)).toArray(String[]::new)));
    }
}
