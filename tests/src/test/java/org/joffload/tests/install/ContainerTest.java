package org.joffload.tests.install;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.github.dockerjava.api.DockerClient;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.joffload.tests.support.Checkout;
import org.joffload.tests.support.Child;
import org.joffload.tests.support.Example;
import org.joffload.tests.support.Pictures;
import org.joffload.tests.support.Target;
import org.joffload.tests.support.Tools;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.containers.Container.ExecResult;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.startupcheck.IsRunningStartupCheckStrategy;
import org.testcontainers.dockerclient.EnvironmentAndSystemPropertyClientProviderStrategy;

/** The command line's archive in clean containers, with no network, on the engine that {@code DOCKER_HOST} names. */
final class ContainerTest {
    private static final String JOFFLOAD = "/opt/joffload/bin/joffload";
    private static final String RUN_EXAMPLE =
            "/opt/jdk/bin/java --enable-native-access=ALL-UNNAMED -cp \"$(" + JOFFLOAD + " classpath)\" /opt/App.java";
    private static final String RUN_DEMO = JOFFLOAD + " demo /opt/photo.jpg --source -o /tmp/edges.png";

    @TempDir
    static Path folder;

    private static LocalImages images;
    private static Example example;
    private static Path jdkLayer;

    @BeforeAll
    static void connectAndPackTheJdk() throws Exception {
        assumeTrue(System.getenv("DOCKER_HOST") != null, "there is neither Docker nor podman");
        checkThatTheNamedEngineAnswers();
        images = new LocalImages(DockerClientFactory.instance().client(), folder);
        example = Example.ofReadme();
        jdkLayer = folder.resolve("jdk.tar");
        try (RootFileSystem files = new RootFileSystem(jdkLayer)) {
            files.addFolder(Path.of("/tmp"), 01777);
            addJdk(files);
            // What the launcher script needs, and something to keep the container up.
            files.addPrograms("bash", "dirname", "env", "readlink", "sed", "sleep");
            files.copyFolder(Copies.unpackArchive(folder), Path.of("/opt/joffload"), "");
            files.copy(Files.writeString(folder.resolve("App.java"), example.source()), Path.of("/opt/App.java"));
            files.copy(Pictures.writeJpeg(folder.resolve("photo.jpg"), 300, 200), Path.of("/opt/photo.jpg"));
        }
    }

    /** Left alone, Testcontainers would go on to look for another. The class is deprecated only as an API. */
    @SuppressWarnings("deprecation")
    private static void checkThatTheNamedEngineAnswers() throws Exception {
        try (DockerClient named = new EnvironmentAndSystemPropertyClientProviderStrategy().getDockerClient()) {
            named.infoCmd().exec();
        }
    }

    @AfterAll
    static void removeImages() {
        if (images != null) {
            images.close();
        }
    }

    @Test
    void withOnlyAJdkJavaKernelsRunAndDevicesExplainsTheRest() throws Exception {
        try (GenericContainer<?> container = containerOf(jdkLayer)) {
            container.start();

            assertThat(shell(container, RUN_EXAMPLE)).isEqualTo(new Child(0, example.output(), ""));
            assertThat(shell(container, JOFFLOAD + " devices").succeeded().out())
                    .containsPattern("host:0 .*\\(selected\\)")
                    .containsPattern("cuda is unavailable: NVIDIA's driver was not found")
                    .containsPattern("amdgpu is unavailable: .*HIP")
                    .containsPattern("opencl is unavailable: no OpenCL library was found");
            assertThat(shell(container, RUN_DEMO).err()).contains("a C++ compiler");
        }
    }

    @Test
    void poclRunsForAUserWhoIsNotRootOnAReadOnlyRoot() throws Exception {
        Path poclLayer = folder.resolve("pocl.tar");
        try (RootFileSystem files = new RootFileSystem(poclLayer)) {
            addPocl(files);
        }
        try (GenericContainer<?> container = containerOf(jdkLayer, poclLayer)) {
            container
                    .withCreateContainerCmdModifier(create ->
                            create.withUser("12345:12345").getHostConfig().withReadonlyRootfs(true))
                    .withTmpFs(Map.of("/tmp", "rw,exec,mode=1777"))
                    .withEnv("XDG_CACHE_HOME", "/tmp/cache")
                    .withEnv("OFFLOAD_DEVICE", "opencl")
                    .start();

            assertThat(shell(container, "echo $EUID").out()).isEqualTo("12345\n");
            assertThat(shell(container, ": >/opt/file").err()).contains("Read-only file system");
            assertThat(shell(container, RUN_EXAMPLE)).isEqualTo(new Child(0, example.output(), ""));
            assertThat(shell(container, RUN_DEMO).succeeded().out()).contains("opencl:0", "every pixel matches");
            // The demo, and a translation and a binary for both the example and its variant.
            assertThat(shell(container, JOFFLOAD + " cache").succeeded().out()).contains("5 entries");
        }
    }

    private static GenericContainer<?> containerOf(Path... layers) throws Exception {
        return new GenericContainer<>(images.load(layers))
                .withNetworkMode("none")
                .withEnv("PATH", "/usr/bin:/bin")
                .withStartupCheckStrategy(new IsRunningStartupCheckStrategy().withTimeout(Duration.ofMinutes(5)))
                .withCommand("sleep", "3600");
    }

    private static void addJdk(RootFileSystem files) throws Exception {
        Path jdk = Path.of(System.getProperty("java.home"));
        files.copyFolder(jdk, Path.of("/opt/jdk"), "(jmods|man)/.*|lib/src.zip|lib/server/classes_.*");
        for (String binary : List.of("bin/java", "lib/server/libjvm.so", "lib/libzip.so", "lib/libawt.so")) {
            files.addLibrariesOf(jdk.resolve(binary));
        }
    }

    private static void addPocl(RootFileSystem files) throws Exception {
        Path registration = Tools.path("vendors/pocl/pocl.icd");
        Path pocl = Path.of(Files.readString(registration).strip());
        assumeTrue(pocl.startsWith("/usr"), "PoCL is not installed on the system");
        Target.GCC.assumeInstalled();
        files.copy(registration, Path.of("/etc/OpenCL/vendors/pocl.icd"));
        List<Path> libraries = new ArrayList<>(List.of(pocl, pocl.resolveSibling("libOpenCL.so.1")));
        libraries.addAll(Checkout.filesUnder(pocl.resolveSibling("pocl")));
        for (Path library : libraries) {
            files.add(library);
            files.addLibrariesOf(library);
        }
        files.copyFolder(Path.of("/usr/share/pocl"), Path.of("/usr/share/pocl"), "");

        // PoCL links each kernel with the system's linker.
        files.addPrograms("ld");
        for (String name : List.of(
                "crtbegin.o",
                "crtbeginS.o",
                "crtendS.o",
                "crti.o",
                "crtn.o",
                "libc.so",
                "libc_nonshared.a",
                "libgcc.a",
                "libgcc_s.so",
                "libm.so",
                "libmvec.so.1")) {
            files.add(Path.of(Child.run(Commands.in(folder, "g++", "-print-file-name=" + name))
                    .succeeded()
                    .out()
                    .strip()));
        }
    }

    private static Child shell(GenericContainer<?> container, String command) throws Exception {
        ExecResult result = container.execInContainer("bash", "-c", command);
        return new Child(result.getExitCode(), result.getStdout(), result.getStderr());
    }
}
