package org.joffload.tests.variants;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Map;
import org.joffload.Kernel;
import org.joffload.KernelFaultException;
import org.joffload.Mapping;
import org.joffload.OffloadRuntime;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** An array that a launch overwrites whole is not uploaded, and any other is. */
final class OverwriteTest extends WithProbe {
    private static final String UPLOAD_OF_OUT = "write " + COUNT * Integer.BYTES + " bytes";

    private final int[] in = range(2 * COUNT);
    private final int[] result = Arrays.copyOfRange(in, 1, COUNT + 1);
    private OffloadRuntime logged;
    private Kernel probe;

    @BeforeEach
    void load() {
        logged = open(Map.of("OFFLOAD_INFO", "copy"));
        probe = probe(logged.device());
    }

    @AfterEach
    void close() {
        logged.close();
    }

    @Test
    void anArrayOrASegmentThatIsOverwrittenIsNotUploaded() {
        int[] array = sevens(COUNT);
        MemorySegment segment = Arena.ofAuto().allocate(JAVA_INT, COUNT);

        var _ = run(probe, GRID, array, in, 0);
        var _ = run(probe, GRID, segment, in, 0);

        assertThat(array).isEqualTo(result);
        assertThat(segment.toArray(JAVA_INT)).isEqualTo(result);
        assertThat(log).anyMatch(line -> line.startsWith("write ")).noneMatch(line -> line.startsWith(UPLOAD_OF_OUT));
    }

    @Test
    void anArrayWithOneElementMoreKeepsThatElement() {
        int[] out = sevens(COUNT + 1);
        var _ = run(probe, GRID, new int[COUNT], in, 0);

        var _ = run(probe, GRID, out, in, 0);

        assertThat(out).startsWith(result).endsWith(7);
    }

    @Test
    void anArrayThatIsAlsoReadThroughAnotherParameterIsUploaded() {
        int[] both = sevens(COUNT);

        var _ = run(probe, GRID, both, both, 0);

        assertThat(both).containsOnly(8);
    }

    @Test
    void aMappedArrayIsStillCopiedWhereTheUserAsksForThat() {
        int[] out = sevens(COUNT);
        try (var _ = logged.device().map(Mapping.alloc(out))) {
            var _ = run(probe, GRID, Mapping.toFrom(out).always(), in, 0);
        }

        assertThat(out).isEqualTo(result);
        assertThat(log).anyMatch(line -> line.startsWith(UPLOAD_OF_OUT));
    }

    @Test
    void aFaultLeavesTheArrayAsItWas() {
        int[] out = sevens(COUNT);

        assertThatExceptionOfType(KernelFaultException.class).isThrownBy(() -> run(probe, GRID, out, in, -1));

        assertThat(out).containsOnly(7);
    }

    private static int[] sevens(int count) {
        int[] values = new int[count];
        Arrays.fill(values, 7);
        return values;
    }
}
