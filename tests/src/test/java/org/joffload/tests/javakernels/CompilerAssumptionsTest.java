package org.joffload.tests.javakernels;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.joffload.Grid;
import org.joffload.Kernel;
import org.joffload.KernelImage;
import org.joffload.Offload;
import org.joffload.WorkItem;
import org.joffload.tests.support.Child;
import org.joffload.tests.support.Offline;
import org.joffload.tests.support.Target;
import org.joffload.tests.support.Tools;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** C lets a compiler assume that a loop ends, and that arrays of two types do not overlap. Java does not. */
final class CompilerAssumptionsTest {
    @TempDir
    Path folder;

    static final class Endless {
        private Endless() {}

        /** From an even number it never ends. */
        static void triple(WorkItem item, int[] values) {
            int x = values[0];
            while (x != 1) {
                x *= 3;
            }
            values[0] = x;
        }
    }

    static final class EndlessInside {
        private EndlessInside() {}

        /** It never gets past the round in which k is 1. */
        static void triple(WorkItem item, int[] values) {
            int rounds = values[0];
            for (int k = 0; k < rounds; k++) {
                int x = k - 1;
                while (x == 0) {
                    x *= 3;
                }
            }
            values[0] = 7;
        }
    }

    /** Takes one of the classes above. */
    static final class Spinner {
        private Spinner() {}

        public static void main(String[] arguments) throws ClassNotFoundException {
            Kernel kernel =
                    Offload.load(KernelImage.java(Class.forName(arguments[0]))).kernel("triple");
            kernel.run(Grid.of(1), new int[] {1});
            System.out.println("ready");
            kernel.run(Grid.of(1), new int[] {2});
        }
    }

    static final class Overlapping {
        private Overlapping() {}

        static void readBack(WorkItem item, int[] ints, float[] floats) {
            ints[0] = 1;
            floats[0] = 2;
            ints[1] = ints[0];
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"GCC", "CLANG", "POCL"})
    void anEndlessLoopDoesNotEndOnACpu(Target target) throws Exception {
        assertLoopsGoOn(target.environment());
    }

    @Test
    void norOnIntelsDriver() throws Exception {
        assertLoopsGoOn(Target.withIntelsDriver(folder));
    }

    @Test
    void nvidiasAssemblerKeepsIt() throws Exception {
        String code = Tools.run(folder, "cuda13/bin/nvdisasm", "-c", compiled(Endless.class, "sm_90"));

        assertThat(code).containsPattern("(?s)(\\.L_x_\\d+):[^:]*IMAD [^:]*0x3[^:]*BRA `\\(\\1\\)");
    }

    @Test
    void soDoesHiprtc() throws Exception {
        String code = Tools.run(folder, "llvm/llvm-objdump", "-d", compiled(Endless.class, "gfx90a"));

        // A jump back has a negative distance, which shows as an unsigned short.
        assertThat(code).containsPattern("s_cbranch_\\w+ 655\\d\\d");
    }

    @Test
    void hiprtcReadsAnElementAgainAfterAWriteOfAnotherType() throws Exception {
        String code = Tools.run(folder, "llvm/llvm-objdump", "-d", compiled(Overlapping.class, "gfx90a"));

        assertThat(code).contains("global_load_dword ");
    }

    /** A slow machine can hide a fault from this, but cannot make it fail. */
    private void assertLoopsGoOn(Map<String, String> environment) throws Exception {
        for (Class<?> kernels : List.of(Endless.class, EndlessInside.class)) {
            Process child = Child.java(folder, environment, Spinner.class.getName(), kernels.getName())
                    .redirectErrorStream(true)
                    .start();
            try {
                assertThat(child.inputReader().lines().anyMatch("ready"::equals))
                        .isTrue();
                assertThat(child.waitFor(Duration.ofMillis(500)))
                        .as("%s has ended", kernels)
                        .isFalse();
            } finally {
                child.destroyForcibly().waitFor();
            }
        }
    }

    private Path compiled(Class<?> kernels, String target) throws Exception {
        byte[] file = Offline.compile(Tools.realCompilers(), KernelImage.java(kernels), target);
        return Files.write(
                folder.resolve(target),
                Offline.images(KernelImage.bytes(file)).getFirst().bytes().toArray(JAVA_BYTE));
    }
}
