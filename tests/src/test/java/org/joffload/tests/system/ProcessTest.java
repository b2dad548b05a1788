package org.joffload.tests.system;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.File;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import org.joffload.Device;
import org.joffload.Grid;
import org.joffload.Kernel;
import org.joffload.KernelImage;
import org.joffload.Offload;
import org.joffload.tests.support.Child;
import org.joffload.tests.support.Target;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What shows only in a process of its own: exit, signals, lazy loading and the module path. */
final class ProcessTest {
    private static final KernelImage[] SPIN = {
        KernelImage.cuda("__global__ void k(volatile int* flag) { while (*flag == 0) {} }"),
        KernelImage.openCl("__kernel void k(volatile __global int* flag) { while (*flag == 0) {} }")
    };

    @TempDir
    Path folder;

    @ParameterizedTest
    @EnumSource(names = {"GCC", "POCL"})
    void exitWhileOtherThreadsLaunchKeepsTheExitCodeAndLeavesNoFile(Target target) throws Exception {
        Path temporary = Files.createDirectory(folder.resolve("tmp"));
        Child child = Child.run(
                Child.java(folder, target.settings(), "-Djava.io.tmpdir=" + temporary, BusyExit.class.getName()));
        assertThat(child).isEqualTo(new Child(7, "", ""));
        assertThat(temporary).isDirectoryNotContaining("glob:**/joffload*");
    }

    @Test
    void aKernelThatNeverEndsDelaysExitOnlyByTheTimeout() throws Exception {
        Child child = Child.run(Child.java(
                folder, Target.GCC.settings(), "-Doffload.shutdown.timeout=0.2", EndlessKernel.class.getName()));
        assertThat(child.succeeded().err()).contains("OFFLOAD_SHUTDOWN_TIMEOUT");
    }

    @Test
    void withTheHookOffNothingWaitsAtExit() throws Exception {
        Child child = Child.run(Child.java(
                folder,
                Target.GCC.settings(),
                "-Doffload.shutdown.hook=off",
                "-Doffload.shutdown.timeout=0.2",
                EndlessKernel.class.getName()));
        assertThat(child.succeeded().err()).isEmpty();
    }

    @Test
    void theJvmKeepsItsSignalHandlersUnderPocl() throws Exception {
        Map<String, String> settings = Target.POCL.settings();
        settings.put("OFFLOAD_CACHE_SIZE", "0");
        settings.put("POCL_CACHE_DIR", folder.toString());
        assertThat(Child.run(Child.java(folder, settings, Signals.class.getName()))
                        .succeeded()
                        .out())
                .isEqualTo("ArithmeticException\n");
    }

    @Test
    void aDriverThatTheSelectorDoesNotReachIsNotLoaded() throws Exception {
        Target.POCL.assumeInstalled();
        assertThat(loadsOpenCl(Map.of("OFFLOAD_DEVICE", "host,opencl"))).isEqualTo("false");
        assertThat(loadsOpenCl(Map.of("OMP_TARGET_OFFLOAD", "DISABLED"))).isEqualTo("false");
        assertThat(loadsOpenCl(Map.of("OFFLOAD_DEVICE", "opencl,host"))).isEqualTo("true");
    }

    @Test
    void theHostRunsOnTheModulePath() throws Exception {
        Path source = Files.createDirectories(folder.resolve("app/app"));
        Files.writeString(source.resolveSibling("module-info.java"), "module app { requires org.joffload; }");
        Path main = Files.writeString(source.resolve("App.java"), """
                package app;
                import org.joffload.*;
                class App {
                    void main() {
                        int[] out = {0};
                        Offload.load(KernelImage.cuda("__global__ void k(int* p) { *p = 7; }")).kernel("k").run(Grid.of(1), out);
                        System.out.print(out[0]);
                    }
                }""");
        String modules = Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
                .filter(
                        entry -> entry.matches(
                                ".*/(offload-api|formats|loader|plugin-\\w+)/target/.*|.*/(jocl-\\d|jcuda|msgpack|zstd|lz4)[^/]*"))
                .collect(joining(File.pathSeparator));
        ProcessBuilder builder = new ProcessBuilder(
                Child.JAVA,
                "-p",
                modules,
                "--enable-native-access=org.joffload.loader,org.joffload.plugin.common,org.joffload.plugin.host",
                main.toString());
        builder.directory(folder.toFile()).environment().putAll(Target.GCC.settings());
        assertThat(Child.run(builder)).isEqualTo(new Child(0, "7", ""));
    }

    private String loadsOpenCl(Map<String, String> environment) throws Exception {
        return Child.run(Child.java(folder, environment, LoadedLibraries.class.getName()))
                .succeeded()
                .out();
    }

    static final class BusyExit {
        @SuppressWarnings("SystemExitOutsideMain") // It is a main, of the instance kind.
        void main() throws InterruptedException {
            Kernel kernel = Offload.load(SPIN).kernel("k");
            CountDownLatch busy = new CountDownLatch(200);
            for (int i = 0; i < 4; i++) {
                Thread.ofPlatform().start(() -> {
                    try {
                        while (true) {
                            kernel.run(Grid.of(64), new int[] {1});
                            busy.countDown();
                        }
                    } catch (IllegalStateException runtimeHasClosed) {
                        // The one way in which these calls may fail.
                    }
                });
            }
            busy.await();
            System.exit(7);
        }
    }

    static final class EndlessKernel {
        void main() {
            Device device = Offload.device();
            device.queue().launch(device.load(SPIN).kernel("k"), Grid.of(1), device.allocate(JAVA_INT, 1));
        }
    }

    static final class LoadedLibraries {
        void main() throws IOException {
            Offload.device();
            System.out.print(Files.readString(Path.of("/proc/self/maps")).contains("libOpenCL"));
        }
    }

    static final class Signals {
        private static final List<Integer> OF_THE_JVM = List.of(1, 2, 3, 4, 7, 8, 11, 12, 13, 15, 25);

        void main(String[] args) throws Throwable {
            List<Long> before = handlers();
            Offload.load(SPIN).kernel("k").run(Grid.of(8), new int[] {1});
            assertThat(handlers()).isEqualTo(before);
            System.out.println(catchThrowable(() -> System.out.println(7 / args.length))
                    .getClass()
                    .getSimpleName());
        }

        @SuppressWarnings("restricted")
        private static List<Long> handlers() throws Throwable {
            Linker linker = Linker.nativeLinker();
            MethodHandle sigaction = linker.downcallHandle(
                    linker.defaultLookup().findOrThrow("sigaction"),
                    FunctionDescriptor.of(JAVA_INT, JAVA_INT, ADDRESS, ADDRESS));
            MemorySegment action = Arena.ofAuto().allocate(256, 8);
            List<Long> handlers = new ArrayList<>();
            for (int signal : OF_THE_JVM) {
                assertThat((int) sigaction.invokeExact(signal, MemorySegment.NULL, action))
                        .isZero();
                handlers.add(action.get(JAVA_LONG, 0));
            }
            return handlers;
        }
    }
}
