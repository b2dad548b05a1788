package org.joffload.tests.javakernels;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.joffload.IndexKernel;
import org.joffload.ItemKernel;
import org.joffload.KernelFaultException;
import org.joffload.KernelImage;
import org.joffload.OffloadRuntime;
import org.joffload.Program;
import org.joffload.conformance.PlainRun;
import org.joffload.tests.ptx.Grammar;
import org.joffload.tests.support.Javac;

/** A class of random kernels with objects, whose plain code is the oracle for any device. */
public final class RandomObjectBatch {
    /** The generated class, through which its data and its kernels are reached. */
    public interface Subject {
        /** The classes of its objects depend on the first seed alone, so that another second one needs no new code. */
        void fill(int classes, int values);

        /** Returns a method's arguments, or else just the lambda. */
        Object[] argumentsOf(int seed);

        /** Returns the arrays that a kernel may write, by name. */
        Map<String, Object> results();
    }

    /** How many run outside the soak where a compiler is needed, which takes about a second for each. */
    public static final int SAMPLE = 6;

    private static final String CLASS = "Kernels";

    private final List<RandomObjectKernel> kernels;
    private final Class<?> compiled;

    public RandomObjectBatch(Path folder, int firstSeed, int count) throws Exception {
        kernels = IntStream.range(firstSeed, firstSeed + count)
                .mapToObj(RandomObjectKernel::new)
                .toList();
        try (InputStream model = Grammar.class.getResourceAsStream("random/object-model.txt")) {
            compiled = Javac.load(folder, CLASS, new String(model.readAllBytes(), UTF_8) + source(), "-g");
        }
    }

    public List<String> mistakesOn(OffloadRuntime runtime) {
        List<String> mistakes = new ArrayList<>();
        try (Program program = runtime.load(KernelImage.java(compiled))) {
            for (RandomObjectKernel kernel : kernels) {
                try {
                    // The second run shows that nothing of the first one's data was kept.
                    compare(kernel, kernel.seed(), runtime, program);
                    compare(kernel, ~kernel.seed(), runtime, program);
                } catch (AssertionError | RuntimeException | LinkageError e) {
                    mistakes.add(kernel.name() + ": " + e);
                }
            }
        }
        return mistakes;
    }

    private String source() {
        String cases = kernels.stream()
                .map(kernel -> "case %d -> new Object[] {%s};\n"
                        .formatted(
                                kernel.seed(),
                                kernel.style() == RandomObjectKernel.Style.METHOD
                                        ? String.join(", ", kernel.inputNames())
                                        : kernel.name() + "()"))
                .collect(joining());
        return """
                public class %s extends Data {
                public Object[] argumentsOf(int seed) { return switch (seed) {
                %sdefault -> null; }; }
                static void call(WorkItem item, Object lambda) {
                    if (lambda instanceof ItemKernel body) body.run(item); else ((IndexKernel) lambda).run(item.globalX());
                }
                %s}
                """.formatted(
                CLASS, cases, kernels.stream().map(RandomObjectKernel::source).collect(joining()));
    }

    private void compare(RandomObjectKernel kernel, int values, OffloadRuntime runtime, Program program) {
        String method = kernel.style() == RandomObjectKernel.Style.METHOD ? kernel.name() : "call";
        Subject plain = subject(kernel, values);
        Map<String, Throwable> thrown = PlainRun.of(compiled, method, kernel.grid(), plain.argumentsOf(kernel.seed()));
        Map<String, String> expected = resultsOf(plain);

        Subject offloaded = subject(kernel, values);
        Object[] arguments = offloaded.argumentsOf(kernel.seed());
        Runnable run = switch (kernel.style()) {
            case METHOD -> () -> program.kernel(kernel.name()).run(kernel.grid(), arguments);
            case ITEM_LAMBDA -> () -> runtime.run(kernel.grid(), (ItemKernel) arguments[0]);
            case INDEX_LAMBDA -> () -> runtime.forEach(RandomObjectKernel.ITEMS, (IndexKernel) arguments[0]);
        };
        if (thrown.isEmpty()) {
            run.run();
            resultsOf(offloaded)
                    .forEach((name, text) -> assertThat(text).as(name).isEqualTo(expected.get(name)));
        } else {
            assertThatExceptionOfType(KernelFaultException.class)
                    .isThrownBy(run::run)
                    .satisfies(fault -> assertIsAmong(fault, thrown));
        }
    }

    private Subject subject(RandomObjectKernel kernel, int values) {
        try {
            Subject subject = (Subject) compiled.getConstructor().newInstance();
            subject.fill(kernel.seed(), values);
            return subject;
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    /** A float's text tells all of its bits, except those of a NaN, which Java leaves open. */
    private static Map<String, String> resultsOf(Subject subject) {
        Map<String, String> texts = new TreeMap<>();
        subject.results().forEach((name, array) -> texts.put(name, Arrays.deepToString(new Object[] {array})));
        return texts;
    }

    /** The item must have thrown the same class from the same line. Only for an array's index is the text the JVM's too. */
    private static void assertIsAmong(KernelFaultException fault, Map<String, Throwable> thrown) {
        String item = String.valueOf(fault.getMessage()).replaceFirst("(?s).*? in item (\\(.*?\\)).*", "$1");
        assertThat(thrown).as(fault.getMessage()).containsKey(item);
        Throwable expected = thrown.getOrDefault(item, fault);
        boolean hasSameText = expected instanceof ArrayIndexOutOfBoundsException && expected.getMessage() != null;
        // HotSpot leaves out the text and the trace where code throws often.
        String line = Stream.of(expected.getStackTrace())
                .filter(frame -> frame.getModuleName() == null)
                .map(frame -> ":" + frame.getLineNumber() + ")")
                .findFirst()
                .orElse("");
        assertThat(fault.getMessage())
                .contains(line + ": "
                        + (hasSameText ? expected : expected.getClass().getName()));
    }
}
