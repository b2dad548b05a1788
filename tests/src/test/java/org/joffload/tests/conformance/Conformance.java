package org.joffload.tests.conformance;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.stream.IntStream;
import org.joffload.Device;
import org.joffload.Grid;
import org.joffload.Kernel;
import org.joffload.KernelImage;
import org.joffload.Program;
import org.joffload.tests.support.DeviceTest;

/** The base of the suite that every device runs. It uses the public API alone. */
public abstract class Conformance extends DeviceTest {
    protected static final Grid ONE = Grid.of(1).block(1);

    private Program program;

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

    /** Returns a device of the same runtime that is not the one under test, and needs no tool. */
    protected final Device otherDevice() {
        return runtime.device("deferred:1");
    }

    /** Returns source in the device's language, with the macros of {@code dialect.h}. */
    protected final KernelImage source(String code) {
        String text = "#include \"dialect.h\"\n" + code;
        return withDialect(target.isOpenCl() ? KernelImage.openCl(text) : KernelImage.cuda(text));
    }

    protected final String extension() {
        return target.isOpenCl() ? ".cl" : ".cu";
    }

    protected static KernelImage withDialect(KernelImage image) {
        try (InputStream in = Conformance.class.getResourceAsStream("dialect.h")) {
            return image.header("dialect.h", new String(in.readAllBytes(), UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    protected static Grid items(int count) {
        return Grid.of(count).block(16);
    }

    protected static int[] range(int count) {
        return IntStream.range(0, count).toArray();
    }
}
