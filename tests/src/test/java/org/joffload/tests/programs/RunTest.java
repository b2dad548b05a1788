package org.joffload.tests.programs;

import java.util.stream.Stream;
import org.joffload.KernelImage;
import org.joffload.Program;
import org.joffload.tests.support.DeviceTest;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Whole CUDA files, loaded as they are. */
final class RunTest extends DeviceTest {
    @TestFactory
    Stream<DynamicTest> eachProgramAgreesWithPlainJava() {
        return TwoAtOnce.test(sample -> {
            try (Program program = device.load(KernelImage.file(sample.path()))) {
                sample.check().accept(program);
            }
        });
    }
}
