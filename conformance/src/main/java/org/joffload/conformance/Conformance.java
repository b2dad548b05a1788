package org.joffload.conformance;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.joffload.Device;
import org.joffload.Grid;
import org.joffload.Kernel;
import org.joffload.KernelImage;
import org.joffload.Offload;
import org.joffload.OffloadRuntime;
import org.joffload.Program;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/**
 * The base of the suite that every device runs. It uses the public API alone, and gives each test a runtime of its own
 * on the device that the settings select.
 */
public abstract class Conformance {
    /** The system property with a selector for the devices that copies and events are exchanged with. */
    public static final String OTHER_DEVICES = "joffload.conformance.others";

    /** The system property with the number of rounds of the stress tests, for slow devices. */
    public static final String ROUNDS = "joffload.conformance.rounds";

    protected static final Grid ONE = Grid.of(1).block(1);

    protected OffloadRuntime runtime;
    protected Device device;
    private @Nullable Program program;

    /** Returns the classes of the suite. They are listed, because not every way of packaging jars can be searched. */
    public static List<Class<?>> suite() {
        return List.of(
                ArgumentTest.class,
                BufferTest.class,
                CudaFileTest.class,
                GraphTest.class,
                HandleTest.class,
                JavaGraphTest.class,
                JavaLanguageTest.class,
                JavaLaunchTest.class,
                LaunchTest.class,
                LifetimeTest.class,
                MappingModelTest.class,
                MappingTest.class,
                ProgramTest.class,
                QueueTest.class,
                RepeatedCallTest.class,
                SourceTest.class);
    }

    /** Returns the part of the suite that a device with no compiler may be able to run. */
    public static List<Class<?>> javaSuite() {
        return suite().stream().filter(JavaConformance.class::isAssignableFrom).toList();
    }

    @BeforeEach
    final void openRuntime() {
        runtime = Offload.open();
        device = runtime.device();
    }

    @AfterEach
    final void closeRuntime() {
        if (runtime != null) {
            runtime.close();
        }
    }

    /** Opens another runtime on the same device. */
    protected static OffloadRuntime open(Map<String, String> settings) {
        return Offload.open(settings);
    }

    protected static Program loadKernels(Device on) {
        return on.load(
                KernelImage.resource(Conformance.class, "kernels.cu"),
                KernelImage.resource(Conformance.class, "kernels.cl"));
    }

    protected final Program program() {
        if (program == null) {
            program = loadKernels(device);
        }
        return program;
    }

    protected final Kernel kernel(String name) {
        return program().kernel(name);
    }

    protected final List<Device> allDevices() {
        return runtime.devices(
                System.getProperty(OTHER_DEVICES, "host") + "," + device.info().id());
    }

    /** Returns a device of the same runtime that is not the one under test. */
    protected final Device otherDevice() {
        Optional<Device> other =
                allDevices().stream().filter(each -> !each.equals(device)).findFirst();
        assumeTrue(other.isPresent(), "it needs a second device");
        return other.orElseThrow();
    }

    /** Some OpenCL GPUs have no {@code double}. */
    protected final void assumeDoubles() {
        int[] hasDouble = {0};
        kernel("hasDouble").run(ONE, hasDouble);
        assumeTrue(hasDouble[0] == 1, "the device has no double");
    }

    protected final boolean isOpenCl() {
        return device.info().backend().equals("opencl");
    }

    /** Returns source in the device's language, with the macros of {@code dialect.h}. */
    protected final KernelImage source(String code) {
        String text = "#include \"dialect.h\"\n" + code;
        return withDialect(isOpenCl() ? KernelImage.openCl(text) : KernelImage.cuda(text));
    }

    protected final String extension() {
        return isOpenCl() ? ".cl" : ".cu";
    }

    protected static KernelImage withDialect(KernelImage image) {
        MemorySegment dialect =
                KernelImage.resource(Conformance.class, "dialect.h").content().bytes();
        return image.header("dialect.h", new String(dialect.toArray(JAVA_BYTE), UTF_8));
    }

    protected static Grid items(int count) {
        return Grid.of(count).block(16);
    }

    protected static int[] range(int count) {
        return IntStream.range(0, count).toArray();
    }
}
