package org.joffload.tests.system;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.joffload.Device;
import org.joffload.Grid;
import org.joffload.Kernel;
import org.joffload.KernelFaultException;
import org.joffload.KernelImage;
import org.joffload.Offload;
import org.joffload.plugin.common.SignalGuard;
import org.joffload.tests.support.Child;
import org.joffload.tests.support.Target;
import org.joffload.tests.support.Tools;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** The JVM's signals, while drivers that want them start, compile and run. */
final class SignalTest {
    private static final KernelImage[] DIVIDE = {
        KernelImage.cuda("__global__ void k(int a, int b, int* out) { out[0] = a / b; out[1] = a % b; }"),
        KernelImage.openCl("__kernel void k(int a, int b, __global int* out) { out[0] = a / b; out[1] = a % b; }")
    };

    @TempDir
    Path folder;

    static Stream<String> drivers() {
        return IntStream.range(0, Integer.getInteger("soak.runs", 10) / 10)
                .boxed()
                .flatMap(_ -> Stream.of("pocl", "intel", "pocl intel"));
    }

    @ParameterizedTest
    @MethodSource("drivers")
    void threadsLoseNoExceptionWhileADriverOpensAndItsKernelsDivideByZero(String drivers) throws Exception {
        Path vendors = Files.createDirectory(folder.resolve("vendors"));
        Map<String, String> environment = new HashMap<>(Map.of(
                "OCL_ICD_VENDORS", vendors.toString(), "OFFLOAD_CACHE_SIZE", "0", "POCL_CACHE_DIR", folder.toString()));
        if (drivers.contains("pocl")) {
            Files.copy(Tools.path("vendors/pocl/pocl.icd"), vendors.resolve("pocl.icd"));
        }
        if (drivers.contains("intel")) {
            environment.putAll(Target.withIntelsDriver(vendors));
        }

        // Compiled code that has thrown often tests for the cause itself, and no longer needs the signal.
        Child child = Child.run(Child.java(folder, environment, "-Xint", Throwers.class.getName()));

        assertThat(child.succeeded().out())
                .isEqualTo(drivers.split(" ", -1).length + " devices, 0 lost, other handlers changed: []");
    }

    @ParameterizedTest
    @EnumSource(names = {"GCC", "CLANG"})
    void onTheHostADivisionByZeroIsAFault(Target target) throws Exception {
        assertThat(Child.run(Child.java(folder, target.settings(), HostDivision.class.getName()))
                        .succeeded()
                        .out())
                .contains("kernel k faulted", "integer division by zero")
                .endsWith("[3, 1]");
    }

    @Test
    void aHandlerThatTheApplicationInstallsDuringADriversCallStays() throws Exception {
        assertThat(Child.run(Child.java(folder, Map.of(), OwnHandler.class.getName()))
                        .succeeded()
                        .out())
                .isEqualTo("handled");
    }

    static final class OwnHandler {
        void main() throws Exception {
            // By reflection, since the compiler warns of any mention of these classes.
            Class<?> signal = Class.forName("sun.misc.Signal");
            Class<?> handler = Class.forName("sun.misc.SignalHandler");
            Object user1 = signal.getConstructor(String.class).newInstance("USR1");
            CompletableFuture<String> handled = new CompletableFuture<>();
            FutureTask<Object> install = new FutureTask<>(() -> signal.getMethod("handle", signal, handler)
                    .invoke(
                            null,
                            user1,
                            Proxy.newProxyInstance(
                                    null, new Class<?>[] {handler}, (_, _, _) -> handled.complete("handled"))));

            SignalGuard.call(() -> {
                install.run();
                return install;
            });

            signal.getMethod("raise", signal).invoke(null, user1);
            System.out.print(handled.get());
        }
    }

    static final class HostDivision {
        void main() {
            Kernel divide = Offload.load(DIVIDE).kernel("k");
            int[] out = new int[2];
            assertThatExceptionOfType(KernelFaultException.class)
                    .isThrownBy(() -> divide.run(Grid.of(300), 7, 0, out))
                    .satisfies(fault -> System.out.println(fault.getMessage()));
            divide.run(Grid.of(300), 7, 2, out);
            System.out.print(Arrays.toString(out));
        }
    }

    static final class Throwers {
        private static final List<Integer> OF_THE_JVM = List.of(1, 2, 3, 4, 7, 11, 12, 13, 15, 25);

        private final AtomicLong lost = new AtomicLong();
        private volatile int zero;
        volatile int result;
        private volatile int[] nothing;
        private volatile boolean done;

        void main() throws Throwable {
            // Ours stands in front of the JVM's from the first kernel on.
            SignalGuard.catchTraps();
            Map<Integer, Long> before = handlers();
            List<Thread> throwers = List.of(
                    Thread.ofPlatform().start(() -> repeat(() -> 7 / zero)),
                    Thread.ofPlatform().start(() -> repeat(() -> nothing.length)));
            List<Device> devices = Offload.devices("opencl");
            for (Device device : devices) {
                Kernel divide = device.load(DIVIDE).kernel("k");
                int[] out = new int[2];
                divide.run(Grid.of(300), 7, 0, out);
                divide.run(Grid.of(300), Integer.MIN_VALUE, -1, out);
                divide.run(Grid.of(300), 7, 2, out);
                assertThat(out).containsExactly(3, 1);
            }
            done = true;
            for (Thread thrower : throwers) {
                thrower.join();
            }
            Set<Map.Entry<Integer, Long>> changed = handlers().entrySet();
            changed.removeAll(before.entrySet());
            System.out.print(devices.size() + " devices, " + lost + " lost, other handlers changed: " + changed);
        }

        private void repeat(IntSupplier failing) {
            while (!done) {
                if (catchThrowable(() -> result = failing.getAsInt()) == null) {
                    lost.incrementAndGet();
                }
            }
        }

        @SuppressWarnings("restricted")
        private static Map<Integer, Long> handlers() throws Throwable {
            Linker linker = Linker.nativeLinker();
            MethodHandle sigaction = linker.downcallHandle(
                    linker.defaultLookup().findOrThrow("sigaction"),
                    FunctionDescriptor.of(JAVA_INT, JAVA_INT, ADDRESS, ADDRESS));
            MemorySegment action = Arena.ofAuto().allocate(256, 8);
            Map<Integer, Long> handlers = new TreeMap<>();
            for (int signal : OF_THE_JVM) {
                assertThat((int) sigaction.invokeExact(signal, MemorySegment.NULL, action))
                        .isZero();
                handlers.put(signal, action.get(JAVA_LONG, 0));
            }
            return handlers;
        }
    }
}
