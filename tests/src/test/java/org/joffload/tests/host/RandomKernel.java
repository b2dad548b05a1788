package org.joffload.tests.host;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/** Writes a race-free kernel with barriers, loops, guards, early returns and variables of every sort. */
final class RandomKernel {
    private final SplittableRandom random;
    private final StringBuilder code = new StringBuilder();
    private int names;

    private RandomKernel(long seed) {
        random = new SplittableRandom(seed);
    }

    /** The kernel starts with the macro {@code BEGIN}, and needs blocks of at most 64 threads. */
    static String write(String name, long seed) {
        RandomKernel kernel = new RandomKernel(seed);
        kernel.statements(
                new ArrayList<>(List.of("t", "i", "blockIdx.x", "threadIdx.y", "n")),
                new ArrayList<>(List.of("sum")),
                2);
        return """
                __global__ void %s(int n, int zero, const int* in, int* out) {
                BEGIN
                __shared__ unsigned s[64];
                unsigned threads = blockDim.x * blockDim.y * blockDim.z;
                unsigned t = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
                int i = blockIdx.x * threads + t;
                unsigned sum = in[i];
                s[t] = 0;
                __syncthreads();
                %s
                out[i] += sum;
                }
                """.formatted(name, kernel.code);
    }

    private void statements(List<String> values, List<String> variables, int depth) {
        for (int left = random.nextInt(3, 8); left > 0; left--) {
            switch (random.nextInt(depth > 0 ? 10 : 8)) {
                case 0 -> values.add(declare(expression(values)));
                case 1 -> variables.add(declare(expression(random.nextBoolean() ? values : variables)));
                case 2 -> line(pick(variables) + " += " + expression(values) + " ^ " + expression(variables) + ";");
                case 3 -> line("if (" + condition(values) + ") sum *= 3; else sum -= " + expression(variables) + ";");
                case 4 ->
                    line("if (" + condition(values) + " && " + condition(random.nextBoolean() ? values : variables)
                            + ") return;");
                case 5 -> {
                    String loop = random.nextBoolean()
                            ? ""
                            : "__syncthreads(); for (unsigned j = t; j < 70 && " + condition(List.of("j", "t"))
                                    + "; j += threads) ";
                    line(loop + "out[i] += " + expression(variables)
                            + (loop.isEmpty() ? ";" : " + j; __syncthreads();"));
                }
                case 6, 7 -> exchange(values, variables);
                case 8 -> {
                    String counter = "k" + names++;
                    line("for (int " + counter + " = blockIdx.x % 2; " + counter + " < 3; " + counter + "++)");
                    block(Stream.concat(values.stream(), Stream.of(counter)).toList(), variables, depth);
                }
                default -> {
                    line("if ((blockIdx.x + n) % 2 == " + random.nextInt(2) + ")");
                    block(values, variables, depth);
                }
            }
        }
    }

    private void block(List<String> values, List<String> variables, int depth) {
        line("{");
        statements(new ArrayList<>(values), new ArrayList<>(variables), depth - 1);
        line("}");
    }

    private void exchange(List<String> values, List<String> variables) {
        line("if (" + condition(values) + ") s[t] = " + expression(variables) + ";");
        line("__syncthreads();");
        variables.add(declare("s[(t + " + expression(values) + ") % threads]"));
        line("sum += " + variables.getLast() + ";");
        line("__syncthreads();");
    }

    private String declare(String value) {
        String name = "v" + names++;
        line("unsigned " + name + " = " + value + ";");
        return name;
    }

    private String condition(List<String> operands) {
        return expression(operands) + " % 5 " + pick(List.of("<", "==", ">")) + " " + random.nextInt(1, 4);
    }

    private String expression(List<String> operands) {
        return "(" + pick(operands) + " * " + random.nextInt(1, 9) + "u " + pick(List.of("+", "-", "^", "|")) + " "
                + pick(operands) + ")";
    }

    private String pick(List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private void line(String text) {
        code.append(text).append('\n');
    }
}
