package org.joffload.tests.javakernels;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import org.joffload.Grid;
import org.joffload.Kernel;
import org.joffload.KernelImage;
import org.joffload.Offload;
import org.joffload.OffloadRuntime;
import org.joffload.WorkItem;
import org.joffload.tests.support.Target;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** A kernel's segment on the host: larger than any array, and read where it lies. */
@ParameterizedClass
@EnumSource(names = {"JVM", "GCC"})
final class SegmentTest {
    private static final long FILE_BYTES = 5L << 30;

    private final OffloadRuntime runtime;

    SegmentTest(Target target) {
        runtime = Offload.open(target.settings());
    }

    @AfterEach
    void closeRuntime() {
        runtime.close();
    }

    static void ends(WorkItem item, MemorySegment bytes, long[] out) {
        out[0] = bytes.get(JAVA_BYTE, bytes.byteSize() - 1) + bytes.byteSize();
    }

    static void clear(WorkItem item, MemorySegment ints) {
        ints.setAtIndex(JAVA_INT, item.globalX(), 0);
    }

    @Test
    void aMappedFileOfFiveGibibytesIsReadInPlaceOrWrapped(@TempDir Path folder) throws IOException {
        try (RandomAccessFile file =
                        new RandomAccessFile(folder.resolve("sparse").toFile(), "rw");
                Arena arena = Arena.ofShared()) {
            file.seek(FILE_BYTES - 1);
            file.write(7);
            MemorySegment mapped = file.getChannel().map(FileChannel.MapMode.READ_ONLY, 0, FILE_BYTES, arena);
            Kernel ends = kernel("ends");
            long[] direct = {0};
            long[] wrapped = {0};

            ends.run(Grid.of(1), mapped, direct);
            ends.run(Grid.of(1), runtime.device().wrap(mapped, JAVA_BYTE, FILE_BYTES), wrapped);

            assertThat(direct).containsExactly(FILE_BYTES + 7).isEqualTo(wrapped);
            assertThat(runtime.device().memory().peak()).isLessThan(1024);
        }
    }

    @Test
    void whatJavaWouldThrowForIsRefused() {
        MemorySegment ints = MemorySegment.ofArray(new int[] {1, 2});
        Kernel clear = kernel("clear");

        assertThatIllegalArgumentException()
                .isThrownBy(() -> clear.run(Grid.of(1), ints.asReadOnly()))
                .withMessageContaining("the segment is read-only, and the kernel writes to it");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> clear.run(Grid.of(1), ints.asSlice(2)))
                .withMessageContaining("does not start at a multiple of 4 bytes");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> clear.run(Grid.of(1), "text"))
                .withMessageContaining("got String; pass a MemorySegment or a buffer");
        assertThat(ints.toArray(JAVA_INT)).containsExactly(1, 2);
    }

    private Kernel kernel(String name) {
        return runtime.load(KernelImage.java(SegmentTest.class)).kernel(name);
    }
}
