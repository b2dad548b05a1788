package org.joffload.tests.javakernels;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.IntStream;
import org.joffload.Grid;
import org.joffload.Kernel;
import org.joffload.KernelImage;
import org.joffload.Offload;
import org.joffload.OffloadRuntime;
import org.joffload.WorkItem;
import org.joffload.conformance.PlainRun;
import org.joffload.javakernels.JavaFrontend;
import org.joffload.spi.Dialect;
import org.joffload.spi.ImageContent;
import org.joffload.spi.Translation;
import org.joffload.tests.support.Javac;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What is particular to running on the JVM, and to the image of a class. */
final class JvmPathTest {
    private final OffloadRuntime runtime =
            Offload.open(Map.of("OFFLOAD_DEVICE", "host", "OFFLOAD_CXX", "none", "OFFLOAD_HOST_THREADS", "4"));

    @AfterEach
    void closeRuntime() {
        runtime.close();
    }

    /** It ends only if all blocks run at the same time. */
    static void meet(WorkItem item, int[] arrived) {
        item.atomicAdd(arrived, 0, 1);
        while (item.atomicAdd(arrived, 0, 0) < item.globalSizeX()) {}
    }

    static void count(WorkItem item, long[] total) {
        int[] inBlock = item.sharedInts(1);
        item.atomicAdd(inBlock, 0, 1);
        item.barrier();
        if (item.localX() == 0) {
            item.atomicAdd(total, 0, inBlock[0]);
        }
    }

    @Test
    void blocksRunOnAllThreads() {
        int[] arrived = {0};
        runtime.load(KernelImage.java(JvmPathTest.class))
                .kernel("meet")
                .run(Grid.of(4).block(1), arrived);
        assertThat(arrived).containsExactly(4);
    }

    @Test
    void barriersNeedNoThreadOrFibreForEachItem() {
        Kernel count = runtime.load(KernelImage.java(JvmPathTest.class)).kernel("count");
        long[] total = {0};
        long before = Thread.ofVirtual().unstarted(() -> {}).threadId();

        count.run(Grid.of(1 << 16).block(1024), total);

        assertThat(total).containsExactly(1 << 16);
        // Ids count the threads of both kinds.
        assertThat(Thread.ofVirtual().unstarted(() -> {}).threadId() - before).isLessThan(100);
        assertThat(((Translation.ToSource) new JavaFrontend()
                                .translate(KernelImage.java(JvmPathTest.class).content(), Dialect.CPU))
                        .source()
                        .text())
                .as("a barrier in the source for the host's compiler")
                .containsOnlyOnce("J_BARRIER")
                .contains("#define J_BARRIER");
    }

    @Test
    void aSerializedImageRuns() throws Exception {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(KernelImage.java(JvmPathTest.class).unchecked());
        }
        KernelImage image =
                (KernelImage) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
        long[] total = {0};

        runtime.load(image).kernel("count").run(Grid.of(6).block(3), total);

        assertThat(total).containsExactly(6);
        assertThat(image.content().options()).containsExactly(ImageContent.UNCHECKED);
    }

    @Test
    void anImageRefusesWhatDoesNotApplyToItsLanguage() {
        KernelImage image = KernelImage.java(JvmPathTest.class);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> image.options("--use_fast_math"))
                .withMessageContaining("takes no compiler options");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> image.define("N", 1))
                .withMessageContaining("takes no macros");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> KernelImage.cuda("").unchecked())
                .withMessageContaining("only Java kernels");
    }

    @Test
    void aLargeKernelIsTranslated(@TempDir Path folder) throws Exception {
        String cases = IntStream.range(0, 1500)
                .mapToObj(n -> "case " + 2 * n + " -> " + 3 * n + ";")
                .collect(joining());
        String sum = IntStream.range(0, 400).mapToObj(n -> "i * " + n).collect(joining(" + "));
        Class<?> kernels = Javac.load(
                folder,
                "Large",
                "class Large { static void kernel(org.joffload.WorkItem item, int[] out) {"
                        + " int i = item.globalX(); out[i] = switch (i) {" + cases + " default -> " + sum + "; }; } }");
        int[] expected = new int[1600];
        int[] actual = new int[1600];

        runtime.load(KernelImage.java(kernels)).kernel("kernel").run(Grid.of(1600), actual);

        assertThat(PlainRun.of(kernels, "kernel", Grid.of(1600), expected)).isEmpty();
        assertThat(actual).isEqualTo(expected);
    }
}
