package org.joffload.tests.javakernels;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.lang.classfile.ClassFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.jacoco.agent.rt.RT;
import org.jacoco.core.instr.Instrumenter;
import org.jacoco.core.runtime.OfflineInstrumentationAccessGenerator;
import org.joffload.tests.support.Child;
import org.joffload.tests.support.Javac;
import org.joffload.tests.support.Target;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A program with Java kernels works however it is built and started. */
final class PackagingTest {
    private static final String SOURCE = """
            import org.joffload.*;
            public class App {
                private static final float[] SCALES = {2, 3};
                static class Helper {
                    static float scaled(float value, int i) { return i % 2 == 0 ? value * SCALES[0] : value * SCALES[1]; }
                }
                static void scale(WorkItem item, float[] values) {
                    int i = item.globalX();
                    if (i > 2) throw new IllegalStateException("item " + i);
                    values[i] = Helper.scaled(values[i], i);
                }
                public static void main(String[] arguments) {
                    float[] values = {1, 2, 3};
                    Kernel kernel = Offload.load(KernelImage.java(App.class)).kernel("scale");
                    kernel.run(Grid.of(3), values);
                    System.out.println(java.util.Arrays.toString(values));
                    try { kernel.run(Grid.of(4), values); } catch (KernelFaultException e) { System.out.println(e.getMessage()); }
                }
            }
            """;
    private static final String CLASS_PATH = System.getProperty("java.class.path");

    @TempDir
    Path folder;

    @Test
    void fromAJarWithNoDebugInformation() throws Exception {
        Path classes = Javac.compile(folder.resolve("classes"), "App", SOURCE, "-g:none");
        Path jar = folder.resolve("app.jar");
        ToolProvider.findFirst("jar")
                .orElseThrow()
                .run(System.out, System.err, "cf", jar.toString(), "-C", classes.toString(), ".");

        assertRuns(Target.JVM, "App.scale(Unknown Source)", "-cp", jar + File.pathSeparator + CLASS_PATH, "App");
    }

    @ParameterizedTest
    @EnumSource(names = {"JVM", "GCC"})
    void fromASourceFile(Target target) throws Exception {
        Files.writeString(folder.resolve("App.java"), SOURCE);

        assertRuns(target, "App.scale(App.java:9)", "App.java");
    }

    @Test
    void withStringsJoinedAsOlderCompilersDo() throws Exception {
        Javac.compile(folder, "App", SOURCE, "-g", "-XDstringConcat=inline");

        assertRuns(Target.JVM, "App.scale(App.java:9)", "-cp", folder + File.pathSeparator + CLASS_PATH, "App");
    }

    @Test
    void fromTheModulePathWhereATableNeedsAnOpenPackage() throws Exception {
        String modules = Stream.of(CLASS_PATH.split(File.pathSeparator, -1))
                .filter(
                        entry -> entry.matches(
                                ".*/(offload-api|formats|loader|plugin-common|cuda-frontend|plugin-host|java-kernels)/target/[^/]*(classes|jar)|.*/(zstd-jni|lz4-java|jackson-core)[^/]*"))
                .collect(joining(File.pathSeparator));
        Path source = Files.writeString(
                Files.createDirectories(folder.resolve("app")).resolve("App.java"), "package app; " + SOURCE);
        Path descriptor =
                Files.writeString(folder.resolve("module-info.java"), "module app { requires org.joffload; }");
        Javac.run("-p", modules, "-d", folder.resolve("out"), descriptor, source);
        String[] launch = {
            "--enable-native-access=org.joffload.loader,org.joffload.plugin.common,org.joffload.plugin.host",
            "-p",
            folder.resolve("out") + File.pathSeparator + modules,
            "-m",
            "app/app.App"
        };

        assertThat(Child.run(Child.java(folder, Target.JVM.environment(), launch))
                        .err())
                .contains("add \"opens app;\" to the module app");

        Files.writeString(descriptor, "module app { requires org.joffload; opens app; }");
        Javac.run("-p", modules, "-d", folder.resolve("out"), descriptor, source);
        assertRuns(Target.JVM, "app.App.scale(App.java:9)", launch);
    }

    @Test
    void underJaCoCosAgent() throws Exception {
        Javac.compile(folder, "App", SOURCE, "-g");
        Path agent = Path.of(
                RT.class.getProtectionDomain().getCodeSource().getLocation().toURI());

        assertRuns(
                Target.JVM,
                "App.scale(App.java:9)",
                "-javaagent:" + agent,
                "-cp",
                folder + File.pathSeparator + CLASS_PATH,
                "App");
        assertThat(folder.resolve("jacoco.exec")).content(ISO_8859_1).contains("App");
    }

    /** It finds its probes in one way in new class files, and in another in old ones. */
    @ParameterizedTest
    @ValueSource(ints = {ClassFile.JAVA_25_VERSION, ClassFile.JAVA_9_VERSION})
    void inClassesThatJaCoCoHasRewritten(int version) throws Exception {
        Javac.compile(folder, "App", SOURCE.replace("private ", ""), "-g");
        for (String name : List.of("App.class", "App$Helper.class")) {
            byte[] bytes = Files.readAllBytes(folder.resolve(name));
            // The low byte of the major version.
            bytes[7] = (byte) version;
            Files.write(
                    folder.resolve(name),
                    new Instrumenter(new OfflineInstrumentationAccessGenerator()).instrument(bytes, name));
        }

        assertRuns(Target.JVM, "App.scale(App.java:9)", "-cp", folder + File.pathSeparator + CLASS_PATH, "App");
        assertThat(folder.resolve("jacoco.exec")).exists();
    }

    private void assertRuns(Target target, String place, String... arguments) throws Exception {
        Child child =
                Child.run(Child.java(folder, target.environment(), arguments)).succeeded();

        assertThat(child.out().lines())
                .containsExactly(
                        "[2.0, 6.0, 6.0]",
                        "kernel scale faulted on host:0 in item (3, 0, 0) at " + place
                                + ": java.lang.IllegalStateException: item 3");
    }
}
