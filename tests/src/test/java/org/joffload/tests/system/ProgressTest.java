package org.joffload.tests.system;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.awt.image.BufferedImage;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.imageio.ImageIO;
import org.joffload.cli.Main;
import org.joffload.tests.support.Child;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the command line in a pseudo-terminal, which util-linux's {@code script} provides. */
final class ProgressTest {
    private static final Path SCRIPT = Path.of("/usr/bin/script");
    private static final String ERASE = "\r\033[K";
    private static final Pattern STATUS = Pattern.compile("\033\\[\\?7l\\[\\d+ s] (.*?)\033\\[\\?7h");

    @TempDir
    Path folder;

    @Test
    void theDemoNamesItsStepsAndLeavesOnlyItsOutput() throws Exception {
        ImageIO.write(
                new BufferedImage(8, 8, BufferedImage.TYPE_INT_RGB),
                "png",
                folder.resolve("in.png").toFile());

        String sent = inTerminal("xterm", "demo in.png -o out.png").succeeded().out();

        assertThat(steps(sent))
                .containsExactly(
                        "opening the device",
                        "reading in.png",
                        "loading the kernels",
                        "finding the edges (1 of 2)",
                        "finding the edges (2 of 2)",
                        "checking against plain Java",
                        "writing out.png");
        assertThat(screen(sent))
                .startsWith("Picture  in.png")
                .endsWith("Output   out.png\n")
                .doesNotContain("\033");
    }

    @Test
    void selftestCountsItsChecksAndKeepsThemOutOfAFile() throws Exception {
        String sent = inTerminal("xterm", "selftest host --only java-graph >table.txt")
                .succeeded()
                .out();

        List<String> checks =
                steps(sent).stream().filter(step -> step.startsWith("checking")).toList();
        assertThat(checks)
                .isNotEmpty()
                .isEqualTo(IntStream.rangeClosed(1, checks.size())
                        .mapToObj(number -> "checking host:0 (" + number + " of " + checks.size() + ")")
                        .toList());
        assertThat(screen(sent)).isEmpty();
        assertThat(folder.resolve("table.txt"))
                .content()
                .containsPattern("host:0 +ok")
                .doesNotContain("\033", "\r");
    }

    @Test
    void anErrorTakesThePlaceOfTheProgress() throws Exception {
        Files.writeString(folder.resolve("k.cu"), "__global__ void k() {}");

        Child child = inTerminal("xterm", "compile k.cu --target host,x86-64 -o k.bin");

        assertThat(child.exitCode()).isEqualTo(1);
        assertThat(steps(child.out())).endsWith("compiling for host (1 of 2)");
        assertThat(screen(child.out())).startsWith("joffload: ").doesNotContain("\033");
    }

    @Test
    void aFileOrADumbTerminalGetsNoProgress() throws Exception {
        String message = "joffload: cannot read absent.png: no such file";

        assertThat(inTerminal("dumb", "demo absent.png").out()).isEqualTo(message + "\r\n");
        assertThat(inTerminal("xterm", "demo absent.png 2>errors.txt").out()).isEmpty();
        assertThat(folder.resolve("errors.txt")).content().isEqualTo(message + "\n");
    }

    /** The child's output is all that the terminal was sent. */
    private Child inTerminal(String type, String arguments) throws Exception {
        assumeTrue(Files.isExecutable(SCRIPT), SCRIPT + " is not installed");
        ProcessBuilder builder = Child.java(
                folder,
                Map.of("TERM", type, "SHELL", "/bin/sh", "OFFLOAD_DEVICE", "host", "OFFLOAD_CXX", "none"),
                Main.class.getName());
        String java = builder.command().stream()
                .map(word -> "'" + word.replace("'", "'\\''") + "'")
                .collect(joining(" "));
        return Child.run(builder.command(SCRIPT.toString(), "-qec", java + " " + arguments, "/dev/null")
                .redirectInput(new File("/dev/null")));
    }

    private static List<String> steps(String sent) {
        return STATUS.matcher(sent)
                .results()
                .map(status -> status.group(1))
                .distinct()
                .toList();
    }

    /** Returns what is left to see. */
    private static String screen(String sent) {
        return Stream.of(sent.split("\r\n", -1))
                .map(line -> line.contains(ERASE) ? line.substring(line.lastIndexOf(ERASE) + ERASE.length()) : line)
                .collect(joining("\n"));
    }
}
