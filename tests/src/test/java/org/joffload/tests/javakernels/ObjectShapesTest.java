package org.joffload.tests.javakernels;

import java.nio.file.Path;
import org.joffload.Grid;
import org.joffload.KernelImage;
import org.joffload.Offload;
import org.joffload.OffloadRuntime;
import org.joffload.Program;
import org.joffload.tests.support.Javac;
import org.joffload.tests.support.Target;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Shapes of code with objects that the random kernels reach only now and then. */
final class ObjectShapesTest {
    private static final int ITEMS = 12;

    @TempDir
    Path folder;

    @Test
    void recordPatternsMayStartAlike() throws Exception {
        assertAgreesWithTheJvm("""
                record Circle(int r) {}
                out[i] = switch (i > 9 ? null : (Object) new Circle(i)) {
                    case Circle(int r) when r % 4 == 0 -> -r;
                    case Circle(int r) -> r;
                    case null, default -> 99;
                };
                """);
    }

    @Test
    void anEnumsConstantsMayStandAmongPatternsAndNull() throws Exception {
        assertAgreesWithTheJvm("""
                enum Kind { LOW, MID, HIGH }
                Kind kind = i % 4 == 3 ? null : Kind.values()[i % 4];
                out[i] = switch (kind) {
                    case null -> 1;
                    case MID -> 2;
                    case Kind any when i > 5 -> 3;
                    case HIGH -> 4;
                    default -> 5;
                };
                out[i] += switch (i == 0 ? (Object) i : kind) {
                    case Kind.LOW -> 10;
                    case Kind other -> 20;
                    case null, default -> 30;
                };
                """);
    }

    @Test
    void aSmallMatrixMayBeMadeFromThatOfTheLastRound() throws Exception {
        assertAgreesWithTheJvm("""
                int[][] last = new int[2][2];
                for (int round = 0; round < i; round++) {
                    int[][] next = new int[2][2];
                    next[round & 1][1] = last[0][1] + last[1][1] + 1;
                    last = next;
                }
                out[i] = last[0][1] - 3 * last[1][1];
                """);
    }

    @Test
    void rowsMayBeSwappedInAMatrixThatIsOneOfTwo() throws Exception {
        assertAgreesWithTheJvm("""
                int[][] chosen = i % 2 == 0 ? new int[2][3] : new int[2][2];
                chosen[0][1] = i;
                int[] first = chosen[0];
                chosen[0] = chosen[1];
                chosen[1] = first;
                out[i] = chosen[1][1] + chosen[0].length;
                """);
    }

    @Test
    void aLocalArrayFaultsOnAnObjectOfAnotherClass() throws Exception {
        assertAgreesWithTheJvm("""
                Object[] numbers = new Integer[1];
                numbers[0] = i == 3 ? (Object) 0.5f : (Object) i;
                out[i] = numbers.length;
                """);
    }

    private void assertAgreesWithTheJvm(String body) throws Exception {
        Class<?> kernels = Javac.load(folder, "Shape", """
                class Shape {
                    static void run(org.joffload.WorkItem item, int[] out) {
                        int i = item.globalX();
                        %s
                    }
                }
                """.formatted(body), "-g");
        try (OffloadRuntime runtime = Offload.open(Target.JVM.settings());
                Program program = runtime.load(KernelImage.java(kernels))) {
            Oracle.compare(kernels, program, "run", Grid.of(ITEMS).block(ITEMS), (Object) new int[ITEMS]);
        }
    }
}
