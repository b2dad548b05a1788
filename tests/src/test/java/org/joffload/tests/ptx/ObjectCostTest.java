package org.joffload.tests.ptx;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.joffload.Grid;
import org.joffload.KernelImage;
import org.joffload.Program;
import org.joffload.WorkItem;
import org.joffload.tests.gpu.GpuTest;
import org.junit.jupiter.api.Test;

/** Records cost no instructions. These are the executor's counts, not times. */
final class ObjectCostTest extends GpuTest {
    private static final int BODIES = 128;

    record Vec3(float x, float y, float z) {
        static final Vec3 ZERO = new Vec3(0, 0, 0);

        Vec3 plus(Vec3 other) {
            return new Vec3(x + other.x, y + other.y, z + other.z);
        }

        Vec3 minus(Vec3 other) {
            return new Vec3(x - other.x, y - other.y, z - other.z);
        }

        Vec3 times(float factor) {
            return new Vec3(x * factor, y * factor, z * factor);
        }

        float dot(Vec3 other) {
            return x * other.x + y * other.y + z * other.z;
        }
    }

    static void onRecords(WorkItem item, Vec3[] places, Vec3[] pulls) {
        Vec3 own = places[item.globalX()];
        Vec3 pull = Vec3.ZERO;
        for (Vec3 other : places) {
            Vec3 way = other.minus(own);
            float squared = way.dot(way) + 0.01f;
            pull = pull.plus(way.times(1 / (squared * (float) Math.sqrt(squared))));
        }
        pulls[item.globalX()] = pull;
    }

    static void onFloats(WorkItem item, float[] x, float[] y, float[] z, float[] pulls) {
        int i = item.globalX();
        float ownX = x[i];
        float ownY = y[i];
        float ownZ = z[i];
        float pullX = 0;
        float pullY = 0;
        float pullZ = 0;
        for (int other = 0; other < x.length; other++) {
            float dx = x[other] - ownX;
            float dy = y[other] - ownY;
            float dz = z[other] - ownZ;
            float squared = dx * dx + dy * dy + dz * dz + 0.01f;
            float factor = 1 / (squared * (float) Math.sqrt(squared));
            pullX += dx * factor;
            pullY += dy * factor;
            pullZ += dz * factor;
        }
        pulls[3 * i] = pullX;
        pulls[3 * i + 1] = pullY;
        pulls[3 * i + 2] = pullZ;
    }

    @Test
    void nBodyOverRecordsRunsWithinATenthOfTheInstructionsOnFloats() {
        float[][] axes = new float[3][BODIES];
        SplittableRandom random = new SplittableRandom(1);
        Stream.of(axes).forEach(axis -> IntStream.range(0, BODIES).forEach(i -> axis[i] = random.nextFloat()));
        Vec3[] places = IntStream.range(0, BODIES)
                .mapToObj(i -> new Vec3(axes[0][i], axes[1][i], axes[2][i]))
                .toArray(Vec3[]::new);
        Vec3[] pulls = new Vec3[BODIES];
        float[] flat = new float[3 * BODIES];
        Program program = device.load(KernelImage.java(ObjectCostTest.class));

        long withRecords = instructionsOf(() -> program.kernel("onRecords").run(Grid.of(BODIES), places, pulls));
        long withFloats =
                instructionsOf(() -> program.kernel("onFloats").run(Grid.of(BODIES), axes[0], axes[1], axes[2], flat));

        assertThat(pulls)
                .containsExactlyElementsOf(IntStream.range(0, BODIES)
                        .mapToObj(i -> new Vec3(flat[3 * i], flat[3 * i + 1], flat[3 * i + 2]))
                        .toList());
        assertThat(withRecords).isPositive().isLessThanOrEqualTo(withFloats * 11 / 10);
    }

    private long instructionsOf(Runnable launch) {
        var _ = simulator.takeKernelCounts();
        launch.run();
        return simulator.takeKernelCounts().values().stream()
                .mapToLong(counts -> counts.instructions())
                .sum();
    }
}
