package org.joffload.plugin.opencl;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jocl.cl_command_queue;
import org.jocl.cl_kernel;
import org.jocl.cl_program;
import org.joffload.CompileException;
import org.joffload.plugin.common.SignalGuard;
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

    private static final String KERNEL = "joffload_probe";

    private static final int SAMPLER = -2;

    private final OpenClDevice device;
    private final Function<String, cl_program> buildWith;

    /** {@code buildWith} builds the user's source with text added at its end. */
    TypeProbe(OpenClDevice device, Function<String, cl_program> buildWith) {
        this.device = device;
        this.buildWith = buildWith;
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
        cl_program program;
        try {
            program = buildWith.apply(source(types, identify));
        } catch (CompileException e) {
            return Optional.empty();
        }
        try {
            int[] words = SignalGuard.call(() -> run(program, 2 * types.size()));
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
            return Optional.of(answers);
        } finally {
            Setup.release(program);
        }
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
        code.append("__kernel void " + KERNEL + "(__global int* joffload_out) {\n");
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

    private int[] run(cl_program program, int words) {
        Deque<Runnable> releases = new ArrayDeque<>();
        try (Arena arena = Arena.ofConfined()) {
            cl_kernel kernel = Setup.createKernel(program, KERNEL);
            releases.push(() -> Setup.release(kernel));
            MemorySegment result = arena.allocate(JAVA_INT, words);
            OpenClMemory buffer = device.allocate(result.byteSize());
            releases.push(buffer::release);
            cl_command_queue queue =
                    Setup.createQueue(device.context(), device.found().handle());
            releases.push(() -> Setup.release(queue));

            long out = OpenClMemory.handleOf(buffer);
            Commands.setArgument(
                    kernel.getNativePointer(),
                    0,
                    Long.BYTES,
                    arena.allocateFrom(JAVA_LONG, out).address());
            Commands.launch(
                    queue.getNativePointer(),
                    kernel.getNativePointer(),
                    1,
                    arena.allocateFrom(JAVA_LONG, 1).address(),
                    0);
            Commands.read(queue.getNativePointer(), out, 0, result);
            Commands.finish(queue.getNativePointer());
            return result.toArray(JAVA_INT);
        } finally {
            releases.forEach(Runnable::run);
        }
    }
}
