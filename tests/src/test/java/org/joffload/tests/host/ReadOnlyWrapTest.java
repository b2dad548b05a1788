package org.joffload.tests.host;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.joffload.tests.host.SparseFile.FIRST;
import static org.joffload.tests.host.SparseFile.INTS_IN_3_GIB;
import static org.joffload.tests.host.SparseFile.LAST;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.joffload.DeviceBuffer;
import org.joffload.DeviceCommands;
import org.joffload.HostBuffer;
import org.joffload.Kernel;
import org.joffload.KernelFaultException;
import org.joffload.KernelImage;
import org.joffload.Program;
import org.joffload.tests.support.DeviceTest;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A buffer that wraps a read-only mapped file of 3 GiB. */
final class ReadOnlyWrapTest extends DeviceTest {
    private final Arena arena = Arena.ofShared();
    private SparseFile file;
    private DeviceBuffer whole;
    private DeviceBuffer tail;
    private Program kernels;

    @BeforeEach
    void wrapAFile(@TempDir Path folder) throws IOException {
        file = SparseFile.create(folder, INTS_IN_3_GIB);
        whole = device.wrap(file.mapReadOnly(arena), JAVA_INT, INTS_IN_3_GIB);
        tail = whole.slice(INTS_IN_3_GIB - 2, 2);
        kernels = device.load(SegmentKernels.IMAGE);
    }

    @AfterEach
    void unmap() {
        arena.close();
    }

    @Test
    void blockingCallsReadIt() {
        int[] copied = new int[2];
        int[] ends = new int[2];

        tail.copyTo(MemorySegment.ofArray(copied));
        kernels.kernel("ends").run(ONE, whole, ends);

        assertThat(tail.toArray(JAVA_INT)).isEqualTo(copied).containsExactly(0, LAST);
        assertThat(ends).containsExactly(FIRST, LAST);
        assertThat(device.memory().inUse()).isZero();
    }

    @Test
    void queuesAndGraphsReadIt() {
        for (boolean inGraph : new boolean[] {false, true}) {
            DeviceBuffer results = device.allocate(JAVA_INT, 4);
            HostBuffer pinned = device.allocatePinned(JAVA_INT, 2);
            Consumer<DeviceCommands> reads = commands -> {
                commands.launch(kernels.kernel("ends"), ONE, whole, results.slice(0, 2));
                commands.copy(tail, results.slice(2, 2));
                commands.copy(tail, pinned);
            };

            if (inGraph) {
                device.graph(reads).run();
            } else {
                reads.accept(device.queue());
                device.queue().finish();
            }

            assertThat(results.toArray(JAVA_INT)).containsExactly(FIRST, LAST, 0, LAST);
            assertThat(pinned.segment().toArray(JAVA_INT)).containsExactly(0, LAST);
        }
    }

    @Test
    void everyWriteIsRefusedInEveryView() throws IOException {
        Kernel increment = kernels.kernel("increment");
        DeviceBuffer own = device.allocate(JAVA_INT, 2);
        HostBuffer pinned = device.allocatePinned(JAVA_INT, 2);
        for (DeviceBuffer view : List.of(
                device.wrap(file.mapReadOnly(Arena.ofAuto()), JAVA_INT, 2),
                tail,
                tail.as(JAVA_BYTE).as(JAVA_INT),
                device.wrap(tail.unwrap(MemorySegment.class), JAVA_INT, 2))) {
            assertRefused(() -> view.copyFrom(MemorySegment.ofArray(new int[2])));
            assertRefused(() -> increment.run(ONE, view));
            assertRefused(() -> increment.bind(ONE, view));
            for (Consumer<DeviceCommands> write : List.<Consumer<DeviceCommands>>of(
                    commands -> commands.launch(increment, ONE, view),
                    commands -> commands.copy(own, view),
                    commands -> commands.copy(pinned, view),
                    commands -> commands.fill(view, 1))) {
                assertRefused(() -> write.accept(device.queue()));
                assertRefused(() -> device.graph(write));
            }
        }
    }

    @Test
    @Tag("needs-compiler")
    void aPointerMustBeConstAndCastingThatAwayIsAFault() {
        Program program = device.load(KernelImage.cuda("""
                __global__ void at(const int* in, long long index, int* out) { *out = in[index]; }
                __global__ void notConst(int* in) {}
                __global__ void cheat(const int* in) { *(int*)in = 1; }
                """));
        int[] out = {0};

        assertRefused(() -> program.kernel("notConst").run(ONE, whole));
        assertThatExceptionOfType(KernelFaultException.class)
                .isThrownBy(() -> program.kernel("cheat").run(ONE, whole));
        program.kernel("at").run(ONE, whole, INTS_IN_3_GIB - 1L, out);

        assertThat(out).containsExactly(LAST);
    }

    @Test
    void aFileThatHasShrunkIsAFault() throws IOException {
        file.truncate();

        assertThatExceptionOfType(KernelFaultException.class)
                .isThrownBy(() -> kernels.kernel("ends").run(ONE, whole, new int[2]));
    }

    @Test
    void aConfinedArenaIsRefused() throws IOException {
        try (Arena confined = Arena.ofConfined()) {
            MemorySegment mapped = file.mapReadOnly(confined);

            assertThatIllegalArgumentException()
                    .isThrownBy(() -> device.wrap(mapped, JAVA_INT, 1))
                    .withMessageContaining("not confined");
        }
    }

    private static void assertRefused(Runnable write) {
        assertThatIllegalArgumentException().isThrownBy(write::run).withMessageContaining("wraps a read-only segment");
    }
}
