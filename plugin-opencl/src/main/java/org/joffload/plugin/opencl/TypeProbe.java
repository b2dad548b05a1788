package org.joffload.plugin.opencl;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.joffload.spi.Scalar;

/**
 * Asks the compiler what a typedef stands for and how large a struct is, which OpenCL has no query for. It builds the
 * source again with one more kernel, and runs only that. The answers are cached with the binary.
 */
final class TypeProbe {
    /**
     * What a type is.
     *
     * @param size its size, if that was asked
     * @param builtin the number or vector that it stands for
     * @param isIdentified false if the compiler could tell only the size
     */
    record Answer(int size, Optional<BuiltinType> builtin, boolean isIdentified) {}

    private static final int SAMPLER = -2;

    private final BiFunction<String, Integer, Optional<int[]>> runWith;

    /** {@code runWith} builds the user's source with text added at its end, and gives that many ints from its probe. */
    TypeProbe(BiFunction<String, Integer, Optional<int[]>> runWith) {
        this.runWith = runWith;
    }

    /**
     * Takes type names, each with whether its size is wanted: a pointer may point to a type that has none. A type that
     * cannot be passed gets no answer.
     */
    Map<String, Answer> ask(Map<String, Boolean> types) {
        if (types.isEmpty()) {
            return Map.of();
        }
        // Comparing types takes an extension that every compiler based on clang has, and others may not.
        return ask(types, true).or(() -> ask(types, false)).orElse(Map.of());
    }

    private Optional<Map<String, Answer>> ask(Map<String, Boolean> types, boolean identify) {
        return runWith.apply(source(types, identify), 2 * types.size()).map(words -> {
            Map<String, Answer> answers = new HashMap<>();
            int at = 0;
            for (Map.Entry<String, Boolean> type : types.entrySet()) {
                Optional<BuiltinType> builtin =
                        words[at + 1] < 0 ? Optional.empty() : Optional.of(BuiltinType.ALL.get(words[at + 1]));
                boolean canBePassed = words[at + 1] != SAMPLER && (words[at] > 0 || !type.getValue());
                if (canBePassed) {
                    answers.put(type.getKey(), new Answer(words[at], builtin, identify));
                }
                at += 2;
            }
            return answers;
        });
    }

    private static String source(Map<String, Boolean> types, boolean identify) {
        StringBuilder code = new StringBuilder("""

                #ifdef cl_khr_fp64
                #pragma OPENCL EXTENSION cl_khr_fp64 : enable
                #endif
                #ifdef cl_khr_fp16
                #pragma OPENCL EXTENSION cl_khr_fp16 : enable
                #endif
                """);
        // The names are the compiler's, so they must not go through the user's macros.
        Stream.concat(types.keySet().stream(), BuiltinType.ALL.stream().map(BuiltinType::name))
                .flatMap(type -> Stream.of(type.split("\\W+", -1)))
                .filter(word -> word.matches("[A-Za-z_]\\w*"))
                .distinct()
                .forEach(word -> code.append("#undef " + word + "\n"));
        code.append("__kernel void " + BuildTask.PROBE + "(__global int* joffload_out) {\n");
        types.forEach((type, needsSize) -> {
            code.append("*joffload_out++ = " + (needsSize ? "sizeof(" + type + ")" : "0") + ";\n*joffload_out++ =\n");
            for (int index = 0; identify && index < BuiltinType.ALL.size(); index++) {
                BuiltinType builtin = BuiltinType.ALL.get(index);
                code.append("#if " + availability(builtin) + "\n");
                code.append("__builtin_types_compatible_p(" + type + ", " + builtin.name() + ") ? " + index
                        + " :\n#endif\n");
            }
            code.append((identify ? "__builtin_types_compatible_p(" + type + ", sampler_t) ? " + SAMPLER + " : " : "")
                    + "-1;\n");
        });
        return code.append("}\n").toString();
    }

    private static String availability(BuiltinType type) {
        if (type.scalar() == Scalar.DOUBLE) {
            return "defined(cl_khr_fp64)";
        }
        return type.scalar() == Scalar.HALF && type.length() > 1 ? "defined(cl_khr_fp16)" : "1";
    }
}
