package org.joffload.tests.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.joffload.KernelImage;
import org.joffload.Offload;
import org.joffload.OffloadRuntime;
import org.joffload.Program;
import org.joffload.tests.support.Child;
import org.joffload.tests.support.Cli;
import org.joffload.tests.support.Offline;
import org.joffload.tests.support.Target;
import org.joffload.tests.support.Tools;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The libraries that JCuda and JOCL unpack, and the places that code is loaded from. */
final class NativeLibraryTest {
    private static final String APP = """
            package app;
            import org.joffload.*;
            class App {
                void main() {
                    int[] out = {0};
                    Offload.load(KernelImage.cuda("__global__ void k(int* p) { *p = 7; }"), KernelImage.openCl("__kernel void k(__global int* p) { *p = 7; }"))
                            .kernel("k").run(Grid.of(1), out);
                    System.out.print(out[0]);
                }
            }""";
    static final List<String> PLANTED =
            List.of("libJCudaDriver-12.6.0-linux-x86_64.so", "libJOCL_2_0_6-linux-x86_64.so");

    @TempDir
    Path folder;

    @TempDir
    static Path sharedFolder;

    @ParameterizedTest
    @EnumSource(names = {"POCL", "CUDA"})
    void noPropertyIsSetAndWhatWasPlantedIsIgnored(Target target) throws Exception {
        Path temporary = plantedFolder(folder);

        for (String first : List.of("JOffload", "LibUtils")) {
            assertThat(Child.run(Child.java(
                            folder,
                            target.environment(),
                            "-Djava.io.tmpdir=" + temporary,
                            Watched.class.getName(),
                            first)))
                    .as("with %s used first", first)
                    .isEqualTo(new Child(0, target.backend() + " []", ""));
        }
        assertThat(temporary.toFile().list()).containsExactlyInAnyOrderElementsOf(PLANTED);
    }

    @Test
    void aLibraryThatDoesNotLoadIsReportedAndNotSoughtInTheSharedFolder() throws Exception {
        Path temporary = Files.createDirectory(folder.resolve("tmp"));
        Files.writeString(Files.createDirectories(folder.resolve("first/lib")).resolve(PLANTED.getLast()), "cut short");
        String classPath = folder.resolve("first") + File.pathSeparator + System.getProperty("java.class.path");

        Child child = Child.run(Child.java(
                folder,
                Target.POCL.environment(),
                "-cp",
                classPath,
                "-Djava.io.tmpdir=" + temporary,
                Watched.class.getName(),
                "JOffload"));

        assertThat(child.err()).containsPattern("org.jocl.CL cannot be loaded: .*/joffload-.*file too short");
        assertThat(temporary).isEmptyDirectory();
    }

    @ParameterizedTest
    @EnumSource(names = {"GCC", "POCL", "CUDA", "HIP6"})
    void eachBackEndCompilesAndRunsOnTheModulePathAndFromAFatJar(Target target) throws Exception {
        Path source = Files.createDirectories(folder.resolve("app/app"));
        Files.writeString(source.resolveSibling("module-info.java"), "module app { requires org.joffload; }");
        String modules =
                "org.joffload.loader,org.joffload.plugin.common,org.joffload.plugin.host,org.joffload.plugin.opencl,jocl,jcuda";
        Path plain = Files.writeString(
                Files.createDirectories(folder.resolve("plain/app")).resolve("App.java"), APP);

        assertThat(java(
                        target,
                        "-p",
                        String.join(File.pathSeparator, runtimePath()),
                        "--enable-native-access=" + modules,
                        Files.writeString(source.resolve("App.java"), APP)))
                .isEqualTo(new Child(0, "7", ""));
        assertThat(java(target, "-cp", fatJar(), "--enable-native-access=ALL-UNNAMED", plain))
                .isEqualTo(new Child(0, "7", ""));
    }

    @ParameterizedTest
    @EnumSource(names = {"GCC", "POCL"})
    void nothingIsLoadedFromATemporaryFolderInWhichOthersCouldReplaceIt(Target target) throws Exception {
        Path open = Files.setPosixFilePermissions(
                Files.createDirectory(folder.resolve("open")), PosixFilePermissions.fromString("rwxrwxrwx"));

        Child child = Child.run(
                Child.java(folder, target.settings(), "-Djava.io.tmpdir=" + open, Mapped.class.getName(), "run"));

        assertThat(child.succeeded().out()).contains("/joffload-").doesNotContain(open.toString());
    }

    @Test
    void nothingNativeIsLoadedUntilADeviceIsAskedFor() throws Exception {
        Child child = Child.run(Child.java(
                folder,
                Target.CUDA.environment(),
                Mapped.class.getName(),
                Tools.fixture("mixed.offload").toString()));

        assertThat(child.succeeded().out())
                .contains("libjvm")
                .doesNotContain("libcuda", "JCuda", "OpenCL", "JOCL", "amdhip");
    }

    @Test
    void aLoaderWithOnlyItsVersionedNameIsFoundAndAnOldPlatformIsNotCalledByNewerFunctions() throws Exception {
        Target.GCC.assumeInstalled();
        Child.run(new ProcessBuilder(
                                "g++",
                                "-shared",
                                "-fPIC",
                                "-o",
                                "libOpenCL.so.1",
                                Tools.fixture("opencl-1.1.cpp").toString())
                        .directory(folder.toFile()))
                .succeeded();

        Child devices = Cli.run(folder, Map.of("LD_LIBRARY_PATH", folder.toString()), "devices");

        assertThat(devices.succeeded().out())
                .contains("opencl is unavailable: Old card has OpenCL 1.1, and 1.2 is needed");
    }

    @Test
    void severalClassLoadersMayOpenOpenClAtOnce() throws Exception {
        assertThat(Child.run(Child.java(folder, Target.POCL.environment(), Redeploy.class.getName(), "together"))
                        .succeeded()
                        .out())
                .isEqualTo("1 1 1 ");
    }

    static Path plantedFolder(Path folder) throws IOException {
        Path temporary = Files.createDirectory(folder.resolve("tmp"));
        for (String name : PLANTED) {
            Files.writeString(temporary.resolve(name), "cut short");
        }
        return temporary;
    }

    private Child java(Target target, Object... arguments) throws Exception {
        ProcessBuilder builder = new ProcessBuilder(Stream.concat(
                        Stream.of(Child.JAVA, "-XX:TieredStopAtLevel=1"),
                        Stream.of(arguments).map(Object::toString))
                .toList());
        builder.directory(folder.toFile()).environment().putAll(target.environment());
        builder.environment().put("OFFLOAD_CACHE_SIZE", "0");
        return Child.run(builder);
    }

    private static List<String> runtimePath() {
        return Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
                .filter(
                        entry -> entry.matches(
                                ".*/(offload-api|formats|loader|cuda-frontend|plugin-\\w+)/target/.*|.*/(jocl-\\d|jcuda|msgpack|zstd|lz4|jackson-core)[^/]*"))
                .toList();
    }

    /** Merges the service files, as a shading plugin is told to. */
    private static Path fatJar() throws IOException {
        Path fat = sharedFolder.resolve("fat.jar");
        if (Files.exists(fat)) {
            return fat;
        }
        Map<String, ByteArrayOutputStream> entries = new TreeMap<>();
        for (String entry : runtimePath()) {
            try (FileSystem jar = entry.endsWith(".jar") ? FileSystems.newFileSystem(Path.of(entry)) : null) {
                Path root = jar == null ? Path.of(entry) : jar.getPath("/");
                try (Stream<Path> files = Files.walk(root)) {
                    for (Path file : files.filter(Files::isRegularFile).toList()) {
                        String name = root.relativize(file).toString();
                        if (name.startsWith("META-INF/services/")
                                || !name.matches(
                                        "META-INF/.*|module-info.class|(.*/)?(darwin|win|win32|freebsd)/.*|.*PTXCompiler.*")) {
                            Files.copy(file, entries.computeIfAbsent(name, _ -> new ByteArrayOutputStream()));
                        }
                    }
                }
            }
        }
        try (ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(fat))) {
            out.setLevel(0);
            for (Map.Entry<String, ByteArrayOutputStream> entry : entries.entrySet()) {
                out.putNextEntry(new ZipEntry(entry.getKey()));
                entry.getValue().writeTo(out);
            }
        }
        return fat;
    }

    /** Prints the default device's back end, and the properties that were set while it was opened. */
    static final class Watched {
        void main(String[] args) {
            if (args[0].equals("LibUtils")) {
                // As JCublas or JOCLBlast would, for libraries of their own.
                var _ = jcuda.LibUtils.createLibraryFileName("other");
                var _ = org.jocl.LibUtils.createLibraryFileName("other");
            }
            List<String> set = new CopyOnWriteArrayList<>();
            Properties watched = new Properties() {
                @Override
                public synchronized Object setProperty(String key, String value) {
                    set.add(key);
                    return super.setProperty(key, value);
                }
            };
            watched.putAll(System.getProperties());
            System.setProperties(watched);
            String backend = Offload.device().info().backend();
            System.out.print(backend + " " + set);
        }
    }

    /** Prints what is mapped after running a kernel, or after only opening a runtime and inspecting a file. */
    static final class Mapped {
        void main(String[] args) throws IOException {
            try (OffloadRuntime runtime = Offload.open();
                    Program _ = args[0].equals("run")
                            ? runtime.load(
                                    KernelImage.cuda("__global__ void k() {}"),
                                    KernelImage.openCl("__kernel void k(int n) {}"))
                            : null) {
                if (!args[0].equals("run")) {
                    assertThat(Offline.inspect(KernelImage.file(Path.of(args[0]))))
                            .isNotEmpty();
                }
                System.out.print(Files.readString(Path.of("/proc/self/maps")));
            }
        }
    }
}
