package org.joffload.tests.system;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.lang.foreign.MemoryLayout;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jocl.CL;
import org.jocl.Pointer;
import org.jocl.cl_command_queue;
import org.jocl.cl_mem;
import org.joffload.CompileException;
import org.joffload.Device;
import org.joffload.DeviceBuffer;
import org.joffload.DeviceGraph;
import org.joffload.DeviceLostException;
import org.joffload.DeviceQueue;
import org.joffload.Grid;
import org.joffload.HostBuffer;
import org.joffload.Kernel;
import org.joffload.KernelFaultException;
import org.joffload.KernelImage;
import org.joffload.Offload;
import org.joffload.OffloadRuntime;
import org.joffload.OutOfDeviceMemoryException;
import org.joffload.Program;
import org.joffload.WorkItem;
import org.joffload.plugin.common.Downcalls;
import org.joffload.plugin.common.NativeCall;

/** The programs that {@link OpenClVendorsTest} runs on the simulated drivers of tests/fixtures/vendors-opencl.cpp. */
final class VendorScenarios {
    private static final KernelImage ADD =
            KernelImage.openCl("kernel void add(global int* p) { p[get_global_id(0)] += 1; }");
    private static final Grid ONE = Grid.of(1).block(1);

    private VendorScenarios() {}

    private static String placeOf(Program program) {
        return program.device().info().id();
    }

    private static NativeCall control(String name, MemoryLayout... parameters) {
        return NativeCall.of(Downcalls.library(List.of("libOpenCL.so.1")).orElseThrow(), name, parameters);
    }

    /** On Rusticl, and an Intel GPU without doubles. */
    static final class JavaNeeds {
        static final class Floats {
            static void saxpy(WorkItem item, float a, float[] x, float[] y) {
                y[item.globalX()] += a * x[item.globalX()];
            }
        }

        static final class WideAtomics {
            static void count(WorkItem item, long[] total) {
                item.atomicAdd(total, 0, 1L);
            }
        }

        static final class LargeShared {
            static void keep(WorkItem item, int[] values) {
                int[] shared = item.sharedInts(20_000);
                shared[values[0]] = 1;
            }
        }

        static final class Mixed {
            static void clear(WorkItem item, int[] values) {
                values[item.globalX()] = 0;
            }

            static void halve(WorkItem item, double[] values) {
                values[item.globalX()] /= 2;
            }
        }

        static final class Untranslatable {
            static void clear(WorkItem item, int[] values) {
                values[item.globalX()] = 0;
            }

            static void print(WorkItem item) {
                System.out.println(item.globalX());
            }
        }

        void main() {
            Program floats = Offload.load(KernelImage.java(Floats.class));
            float[] y = {1};
            floats.kernel("saxpy").run(ONE, 2f, new float[] {3}, y);
            assertThat(y).containsExactly(7);
            assertThat(placeOf(floats)).isEqualTo("opencl:1");

            assertThat(placeOfClass(WideAtomics.class)).isEqualTo("opencl:1");
            assertThat(placeOfClass(LargeShared.class)).isEqualTo("host:0");
            assertThat(placeOfClass(Mixed.class)).isEqualTo("host:0");
            assertThat(placeOfClass(Untranslatable.class)).isEqualTo("opencl:0");
            assertThat(placeOf(Offload.load(KernelImage.java(Floats.class), ADD)))
                    .as("with an alternative that the first device can run")
                    .isEqualTo("opencl:0");

            for (String selector : List.of("opencl:0", "gpu")) {
                try (OffloadRuntime runtime = Offload.open(Map.of("OFFLOAD_DEVICE", selector))) {
                    Program mixed = runtime.load(KernelImage.java(Mixed.class));
                    int[] values = {5};
                    mixed.kernel("clear").run(ONE, values);
                    assertThat(values).containsExactly(0);
                    assertThat(placeOf(mixed)).isEqualTo("opencl:0");
                    assertThatExceptionOfType(CompileException.class)
                            .isThrownBy(() -> mixed.kernel("halve"))
                            .withMessageContaining("this device has no double");
                }
            }
        }

        private static String placeOfClass(Class<?> kernels) {
            return placeOf(Offload.load(KernelImage.java(kernels)));
        }
    }

    /** On an Intel GPU without doubles, and a CPU. */
    static final class SourceNeeds {
        private static final String DOUBLES = "kernel void halve(global double* p) { p[0] /= 2; }";

        void main() {
            Program doubles = Offload.load(KernelImage.openCl(DOUBLES));
            double[] values = {3};
            doubles.kernel("halve").run(ONE, values);
            assertThat(values).containsExactly(1.5);
            assertThat(placeOf(doubles)).isEqualTo("opencl:1");

            assertThat(placeOfSource("#ifdef cl_khr_fp64\n" + DOUBLES + "\n#endif\nkernel void k() {}"))
                    .isEqualTo("opencl:0");
            assertThat(placeOfSource("__attribute__((reqd_work_group_size(32, 32, 1))) kernel void k() {}"))
                    .isEqualTo("opencl:1");
            assertThatExceptionOfType(CompileException.class)
                    .as("a source that only the first device fails on, for a reason of its own")
                    .isThrownBy(() -> placeOfSource("#ifndef cl_khr_fp64\noops\n#endif\nkernel void k() {}"))
                    .withMessageContaining("does not compile on opencl:0");
            try (OffloadRuntime runtime = Offload.open(Map.of("OFFLOAD_DEVICE", "opencl:0"))) {
                assertThatExceptionOfType(CompileException.class)
                        .isThrownBy(() -> runtime.load(KernelImage.openCl(DOUBLES)))
                        .withMessageContaining("requires cl_khr_fp64");
            }
        }

        private static String placeOfSource(String text) {
            return placeOf(Offload.load(KernelImage.openCl(text)));
        }
    }

    /** HIP has two cards. AMD's OpenCL has those and a third, which Rusticl has too. The last is Intel's. */
    static final class SharedCards {
        void main() {
            assertThat(ids("gpu")).containsExactly("amdgpu:0", "amdgpu:1", "opencl:2", "opencl:4");
            assertThat(ids("opencl,amdgpu")).containsExactly("opencl:0", "opencl:1", "opencl:2", "opencl:4");
            assertThat(ids("opencl:0,amdgpu")).containsExactly("opencl:0", "amdgpu:0");
            assertThat(ids("opencl:3,opencl:2")).containsExactly("opencl:3");
        }

        private static List<String> ids(String selector) {
            return Offload.devices(selector).stream()
                    .map(device -> device.info().id())
                    .toList();
        }
    }

    /** On AMD's driver. */
    static final class LargeBlocks {
        void main() {
            Program program = Offload.load(KernelImage.openCl("""
                    __attribute__((reqd_work_group_size(1024, 1, 1)))
                    kernel void large(global int* p) { p[get_global_id(0)] = get_local_size(0); }
                    kernel void plain(global int* p) { p[get_global_id(0)] = get_local_size(0); }
                    """));
            int[] sizes = new int[2048];

            program.kernel("large").run(Grid.of(sizes.length), sizes);
            assertThat(sizes).containsOnly(1024);

            int ofDevice = program.device().info().limits().maxBlockThreads();
            program.kernel("plain").run(Grid.of(sizes.length).block(ofDevice), sizes);
            assertThat(sizes).containsOnly(256);
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> program.kernel("plain").run(Grid.of(512).block(512), sizes))
                    .withMessageContaining("which is 256");
        }
    }

    /** On Rusticl. */
    static final class Flushes {
        private final NativeCall unflushed = control("unflushedCommands");
        private final NativeCall flushes = control("flushCount");

        void main() {
            Device device = Offload.device();
            Kernel add = device.load(ADD).kernel("add");
            DeviceBuffer buffer = device.allocate(JAVA_INT, 1);
            DeviceBuffer other = device.allocate(JAVA_INT, 1);
            HostBuffer pinned = device.allocatePinned(JAVA_INT, 1);
            DeviceQueue queue = device.newQueue();
            DeviceGraph graph = device.graph(steps -> {
                steps.launch(add, ONE, buffer);
                steps.launch(add, ONE, buffer);
            });
            cl_command_queue handle = queue.unwrap(cl_command_queue.class);
            cl_mem memory = buffer.unwrap(cl_mem.class);
            Runnable library =
                    () -> CL.clEnqueueFillBuffer(handle, memory, Pointer.to(new int[1]), 4, 0, 4, 0, null, null);

            startsWithOneFlush("a launch", () -> queue.launch(add, ONE, buffer));
            startsWithOneFlush("a copy", () -> queue.copy(buffer, other));
            startsWithOneFlush("a read", () -> queue.copy(buffer, pinned));
            startsWithOneFlush("a write", () -> queue.copy(pinned, buffer));
            startsWithOneFlush("a fill", () -> queue.fill(buffer, 0));
            startsWithOneFlush("a graph", () -> queue.launch(graph));
            startsWithOneFlush("a library's work", () -> queue.runNative(library, buffer));
            queue.finish();
            startsWithOneFlush("a run", () -> add.run(ONE, buffer));
        }

        private void startsWithOneFlush(String what, Runnable work) {
            int before = flushes.status();
            work.run();
            assertThat(unflushed.status())
                    .as("commands held back after " + what)
                    .isZero();
            assertThat(flushes.status() - before).as("flushes for " + what).isOne();
        }
    }

    /** On AMD's driver, which has fine-grained shared memory, and an Intel GPU without it. */
    static final class CheckedRuns {
        static final class Kernels {
            static void count(WorkItem item, int[] places, int[] counts) {
                counts[places[item.globalX()]]++;
            }
        }

        private final NativeCall commands = control("commandCount");
        private final NativeCall waits = control("waitCount");

        void main() {
            check(Offload.device("opencl:0"), 1);
            check(Offload.device("opencl:1"), 2);
        }

        private void check(Device gpu, int commandsOnBuffers) {
            Kernel count = gpu.load(KernelImage.java(Kernels.class)).kernel("count");
            DeviceBuffer places = gpu.allocate(JAVA_INT, 1);
            DeviceBuffer counts = gpu.allocate(JAVA_INT, 1);
            int[] onHeap = {5};
            for (int place : new int[] {3, 4}) {
                assertThatExceptionOfType(KernelFaultException.class)
                        .isThrownBy(() -> count.run(ONE, new int[] {place}, onHeap))
                        .withMessageContaining("Index " + place + " out of bounds");
                waitsOnceAfter(commandsOnBuffers, () -> count.run(ONE, places, counts));
            }
            waitsOnceAfter(commandsOnBuffers + 3, () -> count.run(ONE, new int[1], onHeap));
            assertThat(onHeap).containsExactly(7);
        }

        private void waitsOnceAfter(int expectedCommands, Runnable work) {
            work.run();
            int commandsBefore = commands.status();
            int waitsBefore = waits.status();
            work.run();
            assertThat(commands.status() - commandsBefore).as("commands").isEqualTo(expectedCommands);
            assertThat(waits.status() - waitsBefore).as("waits").isOne();
        }
    }

    /** On Rusticl, an Intel GPU and a CPU. */
    static final class Losses {
        private final NativeCall terminateNextLaunch = control("terminateNextLaunch", JAVA_INT);

        void main() {
            aResetLosesTheGpu(Offload.device("opencl:0"));
            staysUsable(
                    Offload.device("opencl:1"), CL.CL_MEM_OBJECT_ALLOCATION_FAILURE, OutOfDeviceMemoryException.class);
            staysUsable(Offload.device("opencl:2"), CL.CL_OUT_OF_RESOURCES, KernelFaultException.class);

            // Nothing has waited for the work that killed it. Spark's plugin asks in this way.
            var _ = control("killContexts").status();
            assertThatExceptionOfType(DeviceLostException.class)
                    .isThrownBy(Offload.device("opencl:1")::newQueue)
                    .withMessageStartingWith("opencl:1 is lost: clCreateCommandQueue failed");
        }

        private void aResetLosesTheGpu(Device gpu) {
            Kernel add = gpu.load(ADD).kernel("add");
            DeviceBuffer buffer = gpu.allocate(JAVA_INT, 1);
            DeviceQueue other = gpu.newQueue();
            int[] values = {1};
            var _ = terminateNextLaunch.status(CL.CL_OUT_OF_RESOURCES);

            for (Runnable call : List.<Runnable>of(
                    () -> add.run(ONE, values),
                    () -> other.launch(add, ONE, buffer),
                    () -> gpu.allocate(JAVA_INT, 1 << 20),
                    () -> gpu.allocatePinned(JAVA_INT, 1),
                    () -> gpu.load(ADD),
                    gpu::newQueue)) {
                assertThatExceptionOfType(DeviceLostException.class)
                        .isThrownBy(call::run)
                        .withMessageStartingWith("opencl:0 is lost: clWaitForEvents failed with CL_OUT_OF_RESOURCES");
            }
            assertThat(values).containsExactly(1);
        }

        private void staysUsable(Device device, int status, Class<? extends RuntimeException> expected) {
            Kernel add = device.load(ADD).kernel("add");
            DeviceBuffer buffer = device.allocate(JAVA_INT, 1);
            var _ = terminateNextLaunch.status(status);
            assertThatExceptionOfType(expected).isThrownBy(() -> add.run(ONE, buffer));

            int[] values = {1};
            add.run(ONE, values);
            assertThat(values).containsExactly(2);
        }
    }

    /** A runtime of its own, with a kernel and memory on its GPU. */
    private static final class Bench implements AutoCloseable {
        final OffloadRuntime runtime = Offload.open();
        final Device gpu = runtime.device();
        final Kernel add = gpu.load(ADD).kernel("add");
        final DeviceBuffer buffer = gpu.allocate(JAVA_INT, 1);
        final DeviceBuffer other = gpu.allocate(JAVA_INT, 1);
        final HostBuffer pinned = gpu.allocatePinned(JAVA_INT, 1);
        final DeviceQueue queue = gpu.newQueue();
        final DeviceGraph graph = gpu.graph(steps -> {
            steps.launch(add, ONE, buffer);
            steps.fill(other, 0);
        });

        void launchAndFinish(int launches) {
            for (int i = 0; i < launches; i++) {
                queue.launch(add, ONE, buffer);
            }
            queue.finish();
        }

        @Override
        public void close() {
            runtime.close();
        }
    }

    /** On an Intel GPU, where only a terminated command's own event tells of it. */
    static final class EarlierLosses {
        private final NativeCall terminateNextLaunch = control("terminateNextLaunch", JAVA_INT);

        void main() {
            losesTheGpu(bench -> bench.launchAndFinish(1));
            losesTheGpu(bench -> bench.launchAndFinish(1000));
            losesTheGpu(bench -> bench.add.run(ONE, new int[1]));
            losesTheGpu(bench -> bench.graph.run());

            try (Bench bench = new Bench()) {
                var _ = terminateNextLaunch.status(CL.CL_MEM_OBJECT_ALLOCATION_FAILURE);
                assertThatExceptionOfType(OutOfDeviceMemoryException.class).isThrownBy(() -> bench.launchAndFinish(2));
                bench.queue.fill(bench.buffer, 0);
                bench.launchAndFinish(1000);
                assertThat(bench.buffer.toArray(JAVA_INT)).containsExactly(1000);
            }
        }

        private void losesTheGpu(Consumer<Bench> work) {
            try (Bench bench = new Bench()) {
                var _ = terminateNextLaunch.status(CL.CL_OUT_OF_RESOURCES);
                assertThatExceptionOfType(DeviceLostException.class)
                        .isThrownBy(() -> work.accept(bench))
                        .withMessageContainingAll("opencl:0 is lost", "CL_OUT_OF_RESOURCES");
            }
        }
    }

    /** On an Intel GPU. Each call is the first to meet the dead context of its runtime. */
    static final class DeadContexts {
        void main() {
            List<Consumer<Bench>> calls = List.of(
                    bench -> bench.queue.launch(bench.add, ONE, bench.buffer),
                    bench -> bench.queue.fill(bench.buffer, 0),
                    bench -> bench.queue.launch(bench.graph),
                    bench -> bench.queue.copy(bench.buffer, bench.other),
                    bench -> bench.queue.copy(bench.buffer, bench.pinned),
                    bench -> bench.queue.copy(bench.pinned, bench.buffer));
            List<Bench> benches = calls.stream().map(_ -> new Bench()).toList();
            var _ = control("killContexts").status();

            for (int i = 0; i < calls.size(); i++) {
                Consumer<Bench> call = calls.get(i);
                try (Bench bench = benches.get(i)) {
                    assertThatExceptionOfType(DeviceLostException.class)
                            .as("call %s", i)
                            .isThrownBy(() -> call.accept(bench))
                            .withMessageStartingWith("opencl:0 is lost: clEnqueue");
                }
            }
        }
    }
}
