package org.joffload.tests.host;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/** Writes a race-free kernel with barriers, loops, guards, early returns and variables of every sort. */
final class RandomKernel {
    /** Comes before the kernels. */
    static final String PREAMBLE = """
            #include "both_ways.h"
            struct Two { unsigned first, second; };
            """;

    private final SplittableRandom random;
    private final StringBuilder code = new StringBuilder();
    private int names;

    private RandomKernel(long seed) {
        random = new SplittableRandom(seed);
    }

    /** The kernel needs blocks of at most 64 threads. */
    static String write(String name, long seed) {
        RandomKernel kernel = new RandomKernel(seed);
        kernel.line("__shared__ unsigned s[64]; unsigned sum = in[i]; s[t] = 0; __syncthreads();");
        kernel.statements(
                new ArrayList<>(List.of("t", "i", "blockIdx.x", "threadIdx.y", "n")),
                new ArrayList<>(List.of("sum")),
                2);
        return kernel.withHead(name, "out[i] += sum;");
    }

    /** Like {@link #write}, for a kernel whose threads run loops of their own, and leave them in every way. */
    static String writeWithLoops(String name, long seed) {
        RandomKernel kernel = new RandomKernel(seed);
        List<String> values = new ArrayList<>(List.of("t", "i", "blockIdx.x", "threadIdx.y", "n"));
        List<String> variables = new ArrayList<>(List.of("sum"));
        boolean hasBarrier = kernel.random.nextInt(3) == 0;
        if (kernel.random.nextBoolean()) {
            kernel.line("if (" + kernel.bounds(2) + ") return;");
        }
        kernel.line("unsigned sum = " + (kernel.random.nextBoolean() ? "in[i];" : "t / (zero + 3);"));
        kernel.line(hasBarrier ? "__syncthreads();" : "");
        kernel.threadStatements(values, variables, 0, false);
        kernel.threadLoop(values, variables, 2);
        String helper = kernel.random.nextInt(3) == 0 ? helper(name + "Helper", seed) : "";
        kernel.line(helper.isEmpty() ? "" : "sum ^= " + name + "Helper(sum, t, i, n, zero, in, out);");
        kernel.threadStatements(values, variables, 1, false);
        kernel.line(hasBarrier && kernel.random.nextBoolean() ? "__syncthreads();" : "");
        return helper + kernel.withHead(name, "out[i] += " + String.join(" + ", variables) + ";");
    }

    private static String helper(String name, long seed) {
        RandomKernel helper = new RandomKernel(~seed);
        helper.threadLoop(List.of("t", "i", "n"), new ArrayList<>(List.of("sum")), 1);
        return """
                __device__ unsigned %s(unsigned sum, unsigned t, int i, int n, int zero, const int* in, int* out) {
                %s
                return sum + 1;
                }
                """.formatted(name, helper.code.toString().replace("return;", "return sum;"));
    }

    private String withHead(String name, String end) {
        return """
                __global__ void %s(int n, int zero, const int* in, int* out) {
                BEGIN
                unsigned threads = blockDim.x * blockDim.y * blockDim.z;
                unsigned t = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
                int i = blockIdx.x * threads + t;
                %s
                %s
                }
                """.formatted(name, code, end);
    }

    private void threadStatements(List<String> values, List<String> variables, int depth, boolean inLoop) {
        for (int left = random.nextInt(1, 4); left > 0; left--) {
            String test = condition(random.nextBoolean() ? values : variables);
            switch (random.nextInt(depth > 0 ? 10 : 7)) {
                case 0 -> values.add(declare(expression(values)));
                case 1 -> variables.add(declareOddly(expression(variables)));
                case 2 -> line(pick(variables) + " += " + expression(values) + " ^ " + expression(variables) + ";");
                case 3 -> line(pick(variables) + " ^= in[" + pick(List.of("i", "0", "blockIdx.x")) + "] + 1;");
                case 4 -> line("if (" + test + ") out[i] += " + expression(variables) + "; else sum += 7;");
                case 5, 6 -> {
                    String jump = pick(
                            inLoop ? List.of("break", "break", "continue", "continue", "return") : List.of("return"));
                    line("if (" + test + (jump.equals("return") ? " && sum % 4 == 1" : "") + ") { sum++; " + jump
                            + "; }");
                }
                case 7 -> {
                    line("if (" + (random.nextBoolean() ? test : condition(List.of("n", "blockIdx.x"))) + ")");
                    threadBlock(values, variables, depth - 1, inLoop);
                    line("else");
                    threadBlock(values, variables, depth - 1, inLoop);
                }
                default -> threadLoop(values, variables, depth - 1);
            }
        }
    }

    private void threadLoop(List<String> values, List<String> variables, int depth) {
        String counter = "k" + names++;
        String limit = expression(pick(List.of(List.of("n", "blockIdx.x"), values))) + " % 6";
        String ownStart = expression(variables) + " % 4";
        int form = random.nextInt(6);
        line(
                switch (form) {
                    case 0 -> "for (int @ = zero; @ < " + limit + "; @++)";
                    case 1 -> "for (int @ = threadIdx.x + 1; @ < 9 + " + limit + "; @ += 3 + zero)";
                    case 2 -> "for (unsigned @ = " + ownStart + "; @ < " + limit + "; ++@)";
                    case 3 -> "unsigned @ = 77; for (@ = 1; @ < 2 * (" + limit + "); @ *= 2)";
                    case 4 -> "unsigned @ = " + ownStart + "; while (@++ < " + limit + ")";
                    default -> "unsigned @ = 0; do";
                },
                counter);
        threadBlock(Stream.concat(values.stream(), Stream.of(counter)).toList(), variables, depth, true);
        line(form == 5 ? "while (++@ < " + limit + ");" : "", counter);
        if (form >= 3) {
            variables.add(declare(counter));
        }
    }

    private void threadBlock(List<String> values, List<String> variables, int depth, boolean inLoop) {
        line("{");
        List<String> own = new ArrayList<>(variables);
        threadStatements(new ArrayList<>(values), own, depth, inLoop);
        line("sum = sum * 5 + " + own.getLast() + " + " + values.getLast() + "; }");
    }

    /** Returns a way to name a new unsigned variable. */
    private String declareOddly(String value) {
        String name = "v" + names++;
        List<String> form = pick(List.of(
                List.of("auto @ = " + value + ";", "@"),
                List.of("unsigned char @; @ = " + value + ";", "@"),
                List.of("uint3 @ = {1, " + value + ", 2};", "@.y"),
                List.of("struct Two @ = {1, " + value + "};", "@.second"),
                List.of("unsigned @ = 1, *to@ = &@; @ += " + value + ";", "(*to@)")));
        line(form.getFirst(), name);
        return form.getLast().replace("@", name);
    }

    /** A condition of the kind that is solved for the thread's index, with indexes that wrap among them. */
    private String bounds(int depth) {
        if (depth > 0 && random.nextInt(3) > 0) {
            return pick(List.of("", "!")) + "(" + bounds(depth - 1) + pick(List.of(" && ", " || ")) + bounds(depth - 1)
                    + ")";
        }
        String index = pick(List.of(
                "t", "i", "threadIdx.x - 3", "(int) threadIdx.x - 3", "2L + (t - 4)", "t + 0.5f", "threadIdx.y"));
        String limit = pick(List.of("0", "-1", "2", "5u", "20", "n", "blockDim.x - 1", "1L << 33"));
        String relation = pick(List.of(" < ", " <= ", " > ", " >= ", " == ", " != "));
        return random.nextBoolean() ? index + relation + limit : limit + relation + index;
    }

    private void statements(List<String> values, List<String> variables, int depth) {
        for (int left = random.nextInt(2, 6); left > 0; left--) {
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
                case 8 -> blockLoop(values, variables, depth);
                default -> {
                    line("if ((blockIdx.x + n) % 2 == " + random.nextInt(2) + ")");
                    block(values, variables, depth);
                }
            }
        }
    }

    private void blockLoop(List<String> values, List<String> variables, int depth) {
        String counter = "k" + names++;
        List<String> form = pick(List.of(
                List.of("for (int @ = blockIdx.x % 2; @ < 3; @++) {", "}"),
                List.of("int @; for (@ = 4; @ > blockIdx.x % 2; @ /= 2) {", "}"),
                List.of("int @ = blockIdx.x % 2; while (@ < 3) {", "@ += 2; __syncthreads(); sum += @; }"),
                List.of("int @ = 2; do {", "} while (--@ > 0);")));
        line(form.getFirst(), counter);
        block(Stream.concat(values.stream(), Stream.of(counter)).toList(), variables, depth);
        line(form.getLast(), counter);
    }

    private void block(List<String> values, List<String> variables, int depth) {
        line("{");
        statements(new ArrayList<>(values), new ArrayList<>(variables), depth - 1);
        line("}");
    }

    private void exchange(List<String> values, List<String> variables) {
        line("if (" + (random.nextBoolean() ? condition(values) : bounds(2)) + ") s[t] = " + expression(variables)
                + ";");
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

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private void line(String text, String name) {
        line(text.replace("@", name));
    }

    private void line(String text) {
        code.append(text).append('\n');
    }
}
