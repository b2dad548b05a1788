package org.joffload.tests.javakernels;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import java.nio.file.Files;
import java.nio.file.Path;
import org.joffload.CompileException;
import org.joffload.Grid;
import org.joffload.KernelImage;
import org.joffload.Offload;
import org.joffload.OffloadRuntime;
import org.joffload.tests.support.Javac;
import org.joffload.tests.support.Target;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A class file that no class loader has, given to {@link KernelImage#bytes}. */
final class ClassBytesTest {
    private static final String SOURCE = """
            import org.joffload.WorkItem;
            class Generated {
                static final float[] OFFSETS = {100, 200};
                static void shift(WorkItem item, float[] y) { y[item.globalX()] += OFFSETS[item.globalX() % 2]; }
                static void helped(WorkItem item, float[] y) { y[item.globalX()] = Helper.one(); }
            }
            class Helper { static float one() { return 1; } }
            """;

    @TempDir
    Path folder;

    @Test
    void eachVersionOfAClassRunsWithItsOwnTables() throws Exception {
        assertThat(run(imageOf(SOURCE), "shift")).containsExactly(101, 202);
        assertThat(run(imageOf(SOURCE.replace("100", "300")), "shift")).containsExactly(301, 202);
    }

    @Test
    void itsHelpersAreFoundOnAnIncludePath() throws Exception {
        KernelImage image = imageOf(SOURCE);

        assertThatExceptionOfType(CompileException.class)
                .isThrownBy(() -> run(image, "helped"))
                .withMessageContaining("Helper.one cannot be found");
        assertThat(run(image.includePath(folder), "helped")).containsExactly(1, 1);
    }

    private KernelImage imageOf(String source) throws Exception {
        return KernelImage.bytes(
                Files.readAllBytes(Javac.compile(folder, "Generated", source).resolve("Generated.class")));
    }

    private static float[] run(KernelImage image, String kernel) {
        float[] y = {1, 2};
        try (OffloadRuntime runtime = Offload.open(Target.JVM.settings())) {
            runtime.load(image).kernel(kernel).run(Grid.of(y.length), y);
        }
        return y;
    }
}
