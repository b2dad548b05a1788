package org.joffload.tests.javakernels;

import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import java.util.Map;
import org.joffload.Grid;
import org.joffload.Kernel;
import org.joffload.KernelFaultException;
import org.joffload.Program;
import org.joffload.conformance.PlainRun;

/** Holds a kernel to what its method gives or throws when it is called for each item. */
final class Oracle {
    private Oracle() {}

    static void compare(Class<?> kernels, Program program, String name, Grid grid, Object... arguments) {
        Kernel kernel = program.kernel(name);
        Object[] expected = PlainRun.copies(arguments);
        Map<String, Throwable> thrown = PlainRun.of(kernels, name, grid, expected);
        if (thrown.isEmpty()) {
            kernel.run(grid, arguments);
            PlainRun.assertSame(arguments, expected);
        } else {
            assertThatExceptionOfType(KernelFaultException.class)
                    .isThrownBy(() -> kernel.run(grid, arguments))
                    .satisfies(fault -> PlainRun.assertIsAmong(fault, thrown));
        }
    }
}
