package org.joffload.tests.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.SplittableRandom;
import org.joffload.Offload;
import org.joffload.OffloadRuntime;
import org.joffload.examples.edges.EdgeDetector;
import org.joffload.examples.edges.Picture;
import org.joffload.examples.edges.PlainEdges;
import org.joffload.tests.support.Target;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

final class EdgeDetectorTest {
    @ParameterizedTest
    @CsvSource({
        "GCC, SOURCE",
        "CLANG, SOURCE",
        "POCL, SOURCE",
        "DEFERRED, SOURCE",
        "GCC, JAVA",
        "CLANG, JAVA",
        "POCL, JAVA",
        "JVM, JAVA"
    })
    void matchesPlainJavaAtEverySize(Target target, EdgeDetector.Kernels kernels) {
        try (OffloadRuntime runtime = Offload.open(target.settings());
                EdgeDetector detector = new EdgeDetector(runtime, kernels)) {
            for (int[] size : new int[][] {{1, 1}, {2, 300}, {300, 3}, {60, 12}, {61, 13}, {517, 263}}) {
                Picture picture = new Picture(
                        size[0],
                        size[1],
                        new SplittableRandom(1)
                                .ints((long) size[0] * size[1], 0, 1 << 24)
                                .toArray());
                assertThat(detector.detect(picture).edges())
                        .as(Arrays.toString(size))
                        .isEqualTo(PlainEdges.detect(picture));
            }
            assertThat(detector.device().memory().inUse()).isZero();
        }
    }
}
