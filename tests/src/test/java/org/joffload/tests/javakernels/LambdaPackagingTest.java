package org.joffload.tests.javakernels;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.jacoco.agent.rt.RT;
import org.joffload.tests.support.Child;
import org.joffload.tests.support.Javac;
import org.joffload.tests.support.Target;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A program with lambdas works however it is built and started. */
final class LambdaPackagingTest {
    private static final String SOURCE = """
            package app;
            import java.util.Arrays;
            import org.joffload.*;
            public class App {
                record Scale(float factor) {
                    float of(float value) { return value > 0 ? factor * value : 0; }
                }
                public static void main(String[] arguments) {
                    float[] values = {1, 2, 3};
                    float factor = values.length;
                    Offload.forEach(values.length, i -> values[i] = new Scale(factor).of(values[i]));
                    System.out.println(Arrays.toString(values));
                    Scale[] scales = {new Scale(1), new Scale(2), new Scale(3)};
                    try {
                        Offload.forEach(values.length, i -> scales[i] = new Scale(scales[i].of(values[i])));
                        System.out.println(scales[2]);
                    } catch (CompileException e) {
                        System.out.println(e.getMessage());
                    }
                }
            }
            """;
    private static final String FROM_NUMBERS = "[3.0, 6.0, 9.0]";
    private static final String FROM_OBJECTS = "Scale[factor=27.0]";

    @TempDir
    Path folder;

    private Path source;

    @BeforeEach
    void writeTheSource() throws Exception {
        source = Files.writeString(folder.resolve("App.java"), SOURCE);
    }

    @Test
    void underJaCoCosAgent() throws Exception {
        Javac.run("-cp", ThirdParty.RUNTIME, "-d", folder, source);
        Path agent = Path.of(
                RT.class.getProtectionDomain().getCodeSource().getLocation().toURI());

        assertThat(run("-javaagent:" + agent, "-cp", ThirdParty.classPath(folder, ThirdParty.RUNTIME), "app.App"))
                .containsExactly(FROM_NUMBERS, FROM_OBJECTS);
        assertThat(folder.resolve("jacoco.exec")).content(ISO_8859_1).contains("app/App");
    }

    @Test
    void fromASpringBootJar() throws Exception {
        Path content = folder.resolve("content");
        Javac.run("-cp", ThirdParty.RUNTIME, "-d", content.resolve("BOOT-INF/classes"), source);
        Path libraries = Files.createDirectories(content.resolve("BOOT-INF/lib"));
        String[] entries = ThirdParty.RUNTIME.split(File.pathSeparator, -1);
        for (int index = 0; index < entries.length; index++) {
            pack(Path.of(entries[index]), libraries.resolve(index + ".jar"));
        }
        jar("--extract", "--file", ThirdParty.path("spring/spring-boot-loader.jar"), "--dir", content);
        Path manifest = Files.writeString(folder.resolve("manifest"), """
                Main-Class: org.springframework.boot.loader.launch.JarLauncher
                Start-Class: app.App
                """);
        jar(
                "--create",
                "--no-compress",
                "--file",
                folder.resolve("app.jar"),
                "--manifest",
                manifest,
                "-C",
                content,
                ".");

        assertThat(run("-jar", "app.jar")).containsExactly(FROM_NUMBERS, FROM_OBJECTS);
    }

    @Test
    void fromAModuleThatOpensItsPackage() throws Exception {
        assertThat(runModule("opens app;")).containsExactly(FROM_NUMBERS, FROM_OBJECTS);
    }

    @Test
    void aClosedModuleGivesOutItsCapturesButNotTheirFields() throws Exception {
        assertThat(runModule(""))
                .startsWith(FROM_NUMBERS)
                .anyMatch(line -> line.contains("add \"opens app;\" to the module app"))
                .anyMatch(line -> line.endsWith("(App.java:15)"));
    }

    private String[] runModule(String directive) throws Exception {
        Path descriptor = Files.writeString(
                folder.resolve("module-info.java"), "module app { requires org.joffload; " + directive + " }");
        Javac.run("-p", ThirdParty.RUNTIME, "-d", folder.resolve("out"), descriptor, source);
        return run("-p", ThirdParty.classPath("out", ThirdParty.RUNTIME), "-m", "app/app.App");
    }

    /** It has no other class path, and a cache of its own so that it has to read the classes. */
    private String[] run(String... arguments) throws Exception {
        ProcessBuilder java = Child.java(folder, Target.JVM.environment(), arguments);
        java.command().replaceAll(word -> word.equals(System.getProperty("java.class.path")) ? "none" : word);
        java.environment().put("OFFLOAD_CACHE_DIR", folder.resolve("cache").toString());
        return Child.run(java).succeeded().out().lines().toArray(String[]::new);
    }

    private static void pack(Path classes, Path jar) throws Exception {
        if (Files.isDirectory(classes)) {
            jar("--create", "--no-compress", "--file", jar, "-C", classes, ".");
        } else {
            Files.copy(classes, jar);
        }
    }

    private static void jar(Object... arguments) {
        String[] words = Stream.of(arguments).map(Object::toString).toArray(String[]::new);
        assertThat(ToolProvider.findFirst("jar").orElseThrow().run(System.out, System.err, words))
                .isZero();
    }
}
