package org.joffload.tests.programs;

import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;

/**
 * Makes a test of each program. Their time goes to compilers that use one core, so two run at once. JUnit's own
 * parallel mode will not do, because targets are selected through system properties.
 */
final class TwoAtOnce {
    /** The system property with a pattern for the files to test, such as {@code gemm|scan}. */
    private static final String ONLY = "joffload.programs";

    interface Check {
        void run(Sample sample) throws Exception;
    }

    private TwoAtOnce() {}

    static Stream<DynamicTest> test(Check check) {
        return test("", check);
    }

    /** Takes a pattern for the files to test if the system property names none. */
    static Stream<DynamicTest> test(String byDefault, Check check) {
        Pattern only = Pattern.compile(System.getProperty(ONLY, byDefault));
        ExecutorService threads = Executors.newFixedThreadPool(2);
        List<DynamicTest> tests = new ArrayList<>();
        for (Sample sample : Sample.ALL) {
            if (only.matcher(sample.file()).find()) {
                Future<?> result = threads.submit(() -> {
                    check.run(sample);
                    return null;
                });
                tests.add(dynamicTest(sample.file(), () -> await(sample, result)));
            }
        }
        return tests.stream().onClose(threads::shutdownNow);
    }

    private static void await(Sample sample, Future<?> result) throws Exception {
        try {
            result.get(10, TimeUnit.MINUTES);
        } catch (ExecutionException e) {
            // Surefire's summary gives a dynamic test's number, and not its name.
            throw new AssertionError(sample.file() + ": " + e.getCause(), e.getCause());
        }
    }
}
