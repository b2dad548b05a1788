package org.joffload.plugin.common.compile;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.joffload.spi.GlobalInfo;
import org.joffload.spi.ImageInfo;
import org.joffload.spi.KernelInfo;
import org.joffload.spi.ParameterInfo;
import org.joffload.spi.Source;

/**
 * Asks a GPU compiler for the types of kernels' parameters and of globals, of which its binary keeps only the sizes.
 *
 * <p>The binary gives the names. The source is then compiled again with a record for each name (see {@code records.h}),
 * and that second binary is read and dropped, so what runs is the user's code alone. What cannot be named from the end
 * of the file, such as an overload, keeps the checks that its sizes allow.
 */
final class SignatureProbe {
    // As device functions that nothing calls, the kernels are checked but cost no code generation.
    private static final String WITHOUT_CODE = """
            #undef __global__
            #define __global__ __device__
            #undef __launch_bounds__
            #define __launch_bounds__(...)
            #undef __grid_constant__
            #define __grid_constant__
            """;
    private static final int TEXT_NUMBERS = 1 << 24;

    /** The code that asks about one kernel or global, and what takes in the answer. */
    private record Question(String name, String code, Consumer<Records> answer) {}

    private final Source source;
    private final Function<String, Optional<byte[]>> compiler;
    private final List<KernelInfo> kernels;
    private final List<GlobalInfo> globals;

    private SignatureProbe(ImageInfo sizes, Source source, Function<String, Optional<byte[]>> compiler) {
        this.source = source;
        this.compiler = compiler;
        kernels = new ArrayList<>(sizes.kernels());
        globals = new ArrayList<>(sizes.globals());
    }

    /** The compiler takes a main file in place of the source's, and gives nothing if that does not compile. */
    static ImageInfo addTypes(ImageInfo sizes, Source source, Function<String, Optional<byte[]>> compiler) {
        SignatureProbe probe = new SignatureProbe(sizes, source, compiler);
        List<Question> questions = probe.questions();
        if (!questions.isEmpty() && !probe.ask(WITHOUT_CODE, questions)) {
            probe.askInParts(probe.ask(WITHOUT_CODE, List.of()) ? WITHOUT_CODE : "", questions);
        }
        return sizes.with(probe.kernels, probe.globals);
    }

    private void askInParts(String preamble, List<Question> questions) {
        if (ask(preamble, questions)) {
            return;
        }
        if (questions.size() == 1) {
            warnOfSizesOnly(questions.getFirst().name());
            return;
        }
        askInParts(preamble, questions.subList(0, questions.size() / 2));
        askInParts(preamble, questions.subList(questions.size() / 2, questions.size()));
    }

    private void warnOfSizesOnly(String name) {
        System.getLogger("org.joffload")
                .log(
                        System.Logger.Level.WARNING,
                        source.name() + ": the type of " + name + " cannot be read, so only sizes are checked for it");
    }

    private boolean ask(String preamble, List<Question> questions) {
        String code = questions.stream().map(Question::code).collect(joining());
        Optional<Records> records = compiler.apply(Records.header() + preamble + source.text() + "\n" + code)
                .map(Records::new);
        records.ifPresent(
                answers -> questions.forEach(question -> question.answer().accept(answers)));
        return records.isPresent();
    }

    private List<Question> questions() {
        ParameterLists lists = new ParameterLists(source);
        Map<String, Long> uses = kernels.stream().collect(groupingBy(KernelInfo::name, counting()));
        List<Question> questions = new ArrayList<>();
        for (int index = 0; index < kernels.size(); index++) {
            KernelInfo kernel = kernels.get(index);
            if (isSourceName(kernel.name()) && uses.getOrDefault(kernel.name(), 0L) == 1) {
                questions.add(aboutKernel(index, lists.of(kernel)));
            } else {
                warnOfSizesOnly(kernel.symbol());
            }
        }
        IntStream.range(0, globals.size())
                .filter(index -> isSourceName(globals.get(index).name()))
                .forEach(index -> questions.add(aboutGlobal(index)));
        return questions;
    }

    /** The rest are still mangled, or are the compiler's own. */
    private static boolean isSourceName(String name) {
        return !name.startsWith("_Z") && !name.contains("$");
    }

    private Question aboutKernel(int index, Optional<String> list) {
        KernelInfo kernel = kernels.get(index);
        int textNumber = TEXT_NUMBERS + index;
        String code =
                record("auto", index, "::joffload::describeKernel(" + index + ", decltype(&::" + kernel.name() + ")())")
                        + list.map(text -> "JOFFLOAD_TEXT(" + text + ")")
                                .map(text -> record(
                                        "::joffload::TextRecord<sizeof(" + text + ")>",
                                        textNumber,
                                        "{JOFFLOAD_HEADER(" + textNumber + "), " + text + "}"))
                                .orElse("");
        return new Question(kernel.name(), code, records -> {
            List<String> declarations =
                    list.isPresent() ? ParameterLists.split(records.text(textNumber, kernel.name())) : List.of();
            List<ParameterInfo> typed = records.kernel(index, kernel.name(), kernel.symbol(), declarations)
                    .parameters();
            // The driver copies what the binary says, so that has the last word.
            if (sizesOf(typed).equals(sizesOf(kernel.parameters()))) {
                kernels.set(index, new KernelInfo(kernel.name(), kernel.symbol(), typed, kernel.requiredBlock()));
            }
        });
    }

    private Question aboutGlobal(int index) {
        GlobalInfo global = globals.get(index);
        int number = kernels.size() + index;
        String code =
                record("auto", number, "::joffload::describeGlobal<decltype(::" + global.name() + ")>(" + number + ")");
        return new Question(global.name(), code, records -> {
            GlobalInfo typed = records.global(number, global.name(), global.symbol());
            if (typed.byteSize() == global.byteSize()) {
                globals.set(index, typed);
            }
        });
    }

    private static String record(String type, int number, String value) {
        return "__device__ " + type + " joffload_record_" + number + " = " + value + ";\n";
    }

    private static List<Integer> sizesOf(List<ParameterInfo> parameters) {
        return parameters.stream().map(ParameterInfo::size).toList();
    }
}
