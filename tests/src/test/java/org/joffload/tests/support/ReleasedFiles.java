package org.joffload.tests.support;

import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.util.stream.IntStream;
import org.joffload.Device;
import org.joffload.Grid;
import org.joffload.Kernel;
import org.joffload.KernelFaultException;
import org.joffload.KernelImage;
import org.joffload.Program;

/** What the files that release 0.1 wrote must do on any device. They hold the way that kernels are called. */
public final class ReleasedFiles {
    public static final String CUDA = "stored/cuda-0.1.offload";
    public static final String JAVA = "stored/java-0.1.offload";
    public static final String JAVA_WITH_VARIANTS = "stored/java-variants.offload";

    private ReleasedFiles() {}

    public static void assertCudaKernelsRun(Device device) {
        try (Program program = device.load(Tools.image(CUDA))) {
            float[] data = {1, 2, 3};
            program.kernel("scale").run(Grid.of(3).block(3), 2, 5, data);
            assertThat(data).containsExactly(5, 10, 3);

            program.kernel("fill<float, 3>").run(Grid.of(2).block(2), data);
            assertThat(data).containsExactly(3, 3, 3);

            assertThat(program.global("weights").toArray(JAVA_FLOAT)).containsExactly(1, 2, 3);
            assertThat(program.global("counter").toArray(JAVA_INT)).containsExactly(7);
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> program.kernel("scale").run(Grid.of(1), 1, 5, new int[1]))
                    .withMessageContaining("(float* data): got int[]");
        }
    }

    public static void assertJavaKernelsRun(Device device, String file) {
        try (Program program = device.load(Tools.image(file))) {
            double[] out = new double[7];
            program.kernel("place").run(Grid.of(3, 2), (byte) -1, 11L, 0.5, new int[4], out);
            assertThat(out).containsExactly(4010, 4010.5, 4011, 4011.5, 4012, 4012.5, 0);

            long[] total = {0};
            int[] values = IntStream.rangeClosed(1, 100).toArray();
            program.kernel("sum").run(Grid.of(values.length).block(32), values, total);
            assertThat(total).containsExactly(5050);
        }
    }

    public static void assertJavaKernelsReportTheirFaults(Device device, String file) {
        try (Program program = device.load(Tools.image(file))) {
            Kernel check = program.kernel("check");

            assertThatExceptionOfType(KernelFaultException.class)
                    .isThrownBy(() -> check.run(Grid.of(3), new long[2]))
                    .withMessageContainingAll("Stored.check(Stored.java:22)", "Index 2 out of bounds for length 2");
            assertThatExceptionOfType(KernelFaultException.class)
                    .isThrownBy(() -> check.run(Grid.of(3), new long[] {0, -5_000_000_000L, 0}))
                    .withMessageContainingAll(
                            "Stored.refuseNegative(Stored.java:27)", "negative: -5000000000", "item (1");
            check.run(Grid.of(3), new long[3]);
        }
    }

    public static void assertSerializedImageRuns(Device device) throws IOException, ClassNotFoundException {
        try (var stored = new ObjectInputStream(new ByteArrayInputStream(Tools.bytes("stored/image-0.1.ser")));
                Program program = device.load((KernelImage) stored.readObject())) {
            float[] out = {0};
            program.kernel("answer").run(Grid.of(1).block(1), out);
            assertThat(out).containsExactly(42);
        }
    }
}
