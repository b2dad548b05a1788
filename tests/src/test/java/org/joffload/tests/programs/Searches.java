package org.joffload.tests.programs;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.joffload.DeviceBuffer;
import org.joffload.Grid;
import org.joffload.Program;

/** Programs whose host code launches wave after wave. */
final class Searches {
    private Searches() {}

    static void breadthFirst(Program program) {
        int n = 1003;
        int[] offsets = Data.offsets(Data.ints(1, n, 1, 5));
        int[] edges = Data.ints(2, offsets[n], 0, n);
        int[] vertices = IntStream.range(0, n)
                .flatMap(v -> IntStream.of(offsets[v], offsets[v + 1] - offsets[v]))
                .toArray();
        int[] levels = new int[n];
        Arrays.fill(levels, 1, n, -1);
        int[] expected = levels.clone();

        DeviceBuffer queued = program.global("queued");
        int[] frontier = {0};
        for (int depth = 1; frontier.length > 0; depth++) {
            int[] next = new int[n];
            queued.copyFrom(MemorySegment.ofArray(new int[1]));
            program.kernel("expand")
                    .run(
                            Grid.of(frontier.length).block(32),
                            vertices,
                            edges,
                            frontier,
                            frontier.length,
                            next,
                            levels,
                            depth);
            frontier = Arrays.copyOf(next, queued.toArray(JAVA_INT)[0]);
        }

        ArrayDeque<Integer> queue = new ArrayDeque<>(List.of(0));
        while (!queue.isEmpty()) {
            int from = queue.remove();
            for (int to : Arrays.copyOfRange(edges, offsets[from], offsets[from + 1])) {
                if (expected[to] < 0) {
                    expected[to] = expected[from] + 1;
                    queue.add(to);
                }
            }
        }
        assertThat(levels).isEqualTo(expected).contains(-1, 8);
    }

    static void alignment(Program program) {
        byte[] a = dna(3, 53);
        byte[] b = dna(4, 70);
        int gap = -2;
        int stride = b.length + 1;
        int[] scores = new int[(a.length + 1) * stride];
        Arrays.setAll(scores, i -> i < stride || i % stride == 0 ? gap * (i / stride + i % stride) : 0);
        int[] expected = scores.clone();

        int down = Math.ceilDiv(a.length, 16);
        for (int diagonal = 0; diagonal < down + Math.ceilDiv(b.length, 16) - 1; diagonal++) {
            program.kernel("fill_tiles")
                    .run(
                            Grid.ofBlocks(down).block(16),
                            a,
                            a.length,
                            b,
                            b.length,
                            scores,
                            Data.struct(3, -1, gap),
                            diagonal);
        }

        for (int i = 1; i <= a.length; i++) {
            for (int j = 1; j <= b.length; j++) {
                int at = i * stride + j;
                expected[at] = Math.max(
                        expected[at - stride - 1] + (a[i - 1] == b[j - 1] ? 3 : -1),
                        Math.max(expected[at - stride], expected[at - 1]) + gap);
            }
        }
        assertThat(scores).isEqualTo(expected);
    }

    private static byte[] dna(long seed, int length) {
        byte[] letters = Data.bytes(seed, length);
        for (int i = 0; i < length; i++) {
            letters[i] = (byte) "ACGT".charAt(letters[i] & 3);
        }
        return letters;
    }
}
