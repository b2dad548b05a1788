package org.joffload.tests.javakernels;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.lang.classfile.ClassFile;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.reflect.Field;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.stream.Stream;
import org.joffload.CompileException;
import org.joffload.Device;
import org.joffload.Grid;
import org.joffload.Kernel;
import org.joffload.KernelFaultException;
import org.joffload.KernelImage;
import org.joffload.Launch;
import org.joffload.Offload;
import org.joffload.OffloadRuntime;
import org.joffload.Program;
import org.joffload.conformance.PlainRun;
import org.joffload.javakernels.JavaFrontend;
import org.joffload.spi.Dialect;
import org.joffload.spi.ImageFormat;
import org.joffload.spi.KernelInfo;
import org.joffload.tests.support.Javac;
import org.joffload.tests.support.Target;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** How a refusal reaches the user, and that what is just inside the subset runs. The JVM path stands for all devices. */
final class RefusalTest {
    private static final String SOURCE = """
            import org.joffload.WorkItem;
            class Bad {
                static int counter; static final int[] TABLE = {1, 2}; static final int[][] NESTED = {{1}};
                static int fact(int n) { return n < 2 ? 1 : n * fact(n - 1); }
                static native int outside(); static synchronized int locked() { return 1; } static int[] none() { throw bad(0); }
                static void sync(WorkItem item) { item.barrier(); } static Error bad(int n) { return new Error("bad " + n); }
                static void kernel(WorkItem item, int n, int[] out) { int i = item.globalX();
                    %s
                }
            }
            """;

    @TempDir
    Path folder;

    private final OffloadRuntime runtime = Offload.open(Target.JVM.settings());

    @AfterEach
    void closeRuntime() {
        runtime.close();
    }

    @Test
    void aProblemInAHelperShowsTheCallsThatLeadToIt() throws Exception {
        assertThat(refusalOf(SOURCE.formatted("out[0] = fact(n);")))
                .endsWith("at Bad.fact(Bad.java:4)\n    at Bad.kernel(Bad.java:8)");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "if (item.blockX() > 0 && out[n] > 0) item.barrier();",
                "if (i < 0 || out[i] < 0) throw new IllegalStateException(); item.barrier();",
                "if (n > 0) { if (i > 0) out[i] = 1; } else { item.barrier(); }",
                "while (n-- > 0) { item.barrier(); if (i == 0) continue; out[i]++; }",
                "for (int k = 0; k < i; k++) out[i]++; for (int k = 0; k < n; k++) sync(item);",
                "item.barrier(); if (i > 0) return; out[0] = 1;"
            })
    void aBarrierThatAllItemsReachIsAccepted(String code) throws Exception {
        assertRunsAsInJava(code);
    }

    /** The variables keep javac from working out the lengths itself. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "-minus",
                "Math.max(minus, 4) + Math.min(two, 4) + Math.abs(minus) + Math.abs(least) % 7",
                "Integer.highestOneBit(two * 5) + Integer.bitCount(minus) + Integer.numberOfLeadingZeros(two)",
                "Long.bitCount(minus) + Long.numberOfLeadingZeros(two) + (int) Math.min(big, 9L)",
                "(byte) (minus * 50) + (char) minus % 100 + (short) (minus << 15 >>> 1) % 7",
                "(minus >>> 60) + (two << 33) + (minus >> 33) + least / -1 % 7",
                "(int) (big / 3 % 100 + (big >> 104) + (-big >>> 61) + (big << 24) + ((big | two) & 7 ^ 1))",
                "big * big - 1 < minus + 3L ? 3 : 5"
            })
    void aLengthMayBeComputedFromIntegerConstants(String length) throws Exception {
        assertRunsAsInJava("int two = 2, minus = -3, least = Integer.MIN_VALUE; long big = 1L << 40;"
                + " out[i] = new int[%s].length;".formatted(length));
    }

    @Test
    void aHelperThatAlwaysThrowsMayStandForAnArray() throws Exception {
        assertRunsAsInJava("int[] chosen = n < 0 ? none() : out; chosen[i]++; if (n > 9) none()[0]++;");
    }

    private void assertRunsAsInJava(String code) throws Exception {
        Class<?> kernels = Javac.load(folder, "Bad", SOURCE.formatted(code));
        Grid grid = Grid.of(8).block(4);
        int[] expected = {1, 2, 3, 4, 5, 6, 7, 8};
        int[] actual = expected.clone();

        runtime.load(KernelImage.java(kernels)).kernel("kernel").run(grid, 2, actual);

        assertThat(PlainRun.of(kernels, "kernel", grid, 2, expected)).isEmpty();
        assertThat(actual).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '#', textBlock = """
            throw bad(n);                                                                                       # bad 2
            throw new Error((i > 0 ? "a" + i : "b") + n);                                                       # {a? | b}2
            var s = new StringBuilder("a"); String t = s.toString(); s.append("b"); throw new Error(t + s);     # aab
            for (;;) { var s = new StringBuilder("n").append(n > 0 ? n : 7); if (n-- < 0) throw new Error("" + s); } # n7
            """)
    void aMessageSaysNothingFalse(String code, String message) throws Exception {
        Kernel kernel = runtime.load(KernelImage.java(Javac.load(folder, "Bad", SOURCE.formatted(code))))
                .kernel("kernel");

        assertThatExceptionOfType(KernelFaultException.class)
                .isThrownBy(() -> kernel.run(Grid.of(1), 2, new int[1]))
                .withMessageEndingWith("Error: " + message);
    }

    @Test
    void aFailureOfTheTranslatorRefusesOnlyItsKernel() throws Exception {
        MethodTypeDesc type = MethodTypeDesc.ofDescriptor("(Lorg/joffload/WorkItem;)V");
        byte[] bytes = ClassFile.of()
                .build(
                        ClassDesc.of("Odd"),
                        odd -> odd.withMethodBody("good", type, ClassFile.ACC_STATIC, code -> code.return_())
                                .withMethodBody(
                                        "odd",
                                        type,
                                        ClassFile.ACC_STATIC,
                                        code -> code.iconst_0().athrow()));

        Program program = runtime.load(KernelImage.file(Files.write(folder.resolve("Odd.class"), bytes)));

        program.kernel("good").run(Grid.of(1));
        assertThatExceptionOfType(CompileException.class)
                .isThrownBy(() -> program.kernel("odd"))
                .withMessageContainingAll("translator failed", "ClassCastException");
    }

    @Test
    void aTableThatChangesAfterTheLoadIsNoticed() throws Exception {
        Class<?> kernels = Javac.load(folder, "Bad", SOURCE.formatted("out[0] = TABLE[n];"));
        Kernel kernel = runtime.load(KernelImage.java(kernels)).kernel("kernel");
        int[] out = {0};
        Device device = runtime.device();
        Launch bound = kernel.bind(Grid.of(1), 1, device.upload(out));
        Field table = kernels.getDeclaredField("TABLE");
        table.setAccessible(true);
        ((int[]) table.get(null))[1] = 9;

        assertThatIllegalStateException()
                .isThrownBy(() -> kernel.run(Grid.of(1), 1, out))
                .withMessageContaining("Bad.TABLE has changed");
        assertThatIllegalStateException().isThrownBy(bound::run).withMessageContaining("Bad.TABLE has changed");
        assertThatIllegalStateException()
                .isThrownBy(() -> device.queue().launch(bound))
                .withMessageContaining("Bad.TABLE has changed");
        runtime.load(KernelImage.java(kernels)).kernel("kernel").run(Grid.of(1), 1, out);
        assertThat(out).containsExactly(9);
    }

    /** No driver here lacks these, so the front end is told that one does. */
    @ParameterizedTest
    @CsvSource(delimiter = '#', textBlock = """
            DOUBLES                      # out[0] = (int) (n * 0.5);                    # this device has no double
            DOUBLES                      # out[0] = (int) Math.exp((float) n);          # this device has no double
            DOUBLES                      # out[0] = (int) (float) Math.sqrt((float) n); #
            DOUBLES EXACT_FLOAT_DIVISION # out[0] = (int) (float) Math.pow((float) n, 1.5); #
            WIDE_ATOMICS                 # item.atomicAdd(item.sharedLongs(1), 0, 1);   # no atomics on long or double
            EXACT_FLOAT_DIVISION         # out[0] = (int) (1f / n);                     #
            EXACT_FLOAT_DIVISION DOUBLES # out[0] = (int) (1f / n);                     # cannot round a float
            ALL_FLOATS                   # out[0] = (int) (2f * n);                     # lacks subnormal numbers
            """)
    void whatADeviceLacksIsRefusedWithItsLine(String features, String code, String problem) throws Exception {
        Set<Dialect.Feature> lacks =
                Stream.of(features.split(" ", -1)).map(Dialect.Feature::valueOf).collect(toSet());
        KernelImage image = KernelImage.java(Javac.load(folder, "Bad", SOURCE.formatted(code)));

        KernelInfo kernel = new JavaFrontend()
                .translate(image.content(), new Dialect(ImageFormat.OPENCL_SOURCE, false, lacks, 1024))
                .kernels()
                .getLast();

        if (problem == null) {
            assertThat(kernel.translated().orElseThrow().refusal()).isEmpty();
        } else {
            assertThatExceptionOfType(CompileException.class)
                    .isThrownBy(kernel::asCompiled)
                    .withMessageContainingAll(problem, "Bad.kernel(Bad.java:8)");
        }
    }

    private String refusalOf(String source) throws Exception {
        Program program =
                runtime.load(KernelImage.java(Javac.load(Files.createTempDirectory(folder, "classes"), "Bad", source)));
        return catchThrowableOfType(CompileException.class, () -> program.kernel("kernel"))
                .getMessage();
    }
}
