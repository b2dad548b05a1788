package org.joffload.tests.javakernels;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.joffload.Grid;
import org.joffload.tests.ptx.Grammar;

/** A random kernel with objects, from the rules of {@code objects.txt}. It depends on its seed alone. */
final class RandomObjectKernel {
    enum Style {
        METHOD,
        ITEM_LAMBDA,
        INDEX_LAMBDA
    }

    static final int ITEMS = 32;

    private static final List<Grammar> GRAMMARS = Grammar.readAll("objects.txt");
    private static final List<Grammar> THEMES = GRAMMARS.subList(1, GRAMMARS.size() - 2);
    private static final Grammar CAPTURES = GRAMMARS.get(GRAMMARS.size() - 2);
    private static final Grammar BARRIERS = GRAMMARS.getLast();
    private static final Grammar FAULTS = new Grammar(Map.of("statement", Collections.nCopies(4, "$fault")));
    private static final List<String> INPUTS = List.of("""
            int rounds, boolean flag, int[] ints, int[] alike, long[] out, Vec origin, Kind mode, Kind[] kinds,
            Kind[] kindsOut, Shape[] shapes, Shape[] shapesOut, Vec[] vecs, Vec[] vecsOut, Vec[] fresh, Vec[][] vecRows,
            Body[] bodies, int[][] ragged, int[][] twins, int[][][] cube, MemorySegment source, MemorySegment target,
            Layer[] layers, Cell[] cells, float[][] floatRows, byte[][] byteRows, long[][] longRows, boolean[][] flagRows,
            Vec[] sameVecs, Vec[][] vecTable, int[] firstRow, int[][] table, MemorySegment sameBytes\
            """.split(",\\s+", -1));
    private static final List<String> CAPTURED_OBJECTS =
            List.of("Settings settings", "Op strategy", "Shape outline", "Cell template", "Integer boxed");

    private final int seed;
    private final SplittableRandom random;
    private final Style style;
    private final boolean hasBarriers;
    private final List<String> inputs;
    private final String source;

    RandomObjectKernel(int seed) {
        this.seed = seed;
        random = new SplittableRandom(seed);
        // Most are methods, since those of a class share one run of a compiler.
        style = seed % 5 != 4 ? Style.METHOD : seed % 2 == 0 ? Style.ITEM_LAMBDA : Style.INDEX_LAMBDA;
        hasBarriers = style != Style.INDEX_LAMBDA && random.nextInt(5) == 0;
        Grammar grammar = chooseGrammar();
        List<String> helpers = new ArrayList<>();
        for (int count = random.nextInt(4) - 1; count > 0; count--) {
            grammar = withHelper(grammar, helpers);
        }
        String body = body(hasBarriers ? grammar.and(BARRIERS) : grammar);
        String all = body + String.join("", helpers);
        inputs = INPUTS.stream().filter(input -> mentions(all, input)).toList();
        source = (around(body) + String.join("", helpers))
                .replace("DECLARED_INPUTS", String.join(", ", inputs))
                .replace("INPUTS", String.join(", ", inputNames()))
                // So that a fault's line tells its statement.
                .replaceAll("([;{}]) (?!n\\d|u\\d|j\\d)", "$1\n");
    }

    int seed() {
        return seed;
    }

    String name() {
        return "k" + seed;
    }

    Style style() {
        return style;
    }

    /** Returns members for a subclass of {@code Data}. That with its name is the kernel, or returns it if it is a lambda. */
    String source() {
        return source;
    }

    /** Returns the fields of {@code Data} that a method takes. */
    List<String> inputNames() {
        return inputs.stream().map(RandomObjectKernel::nameIn).toList();
    }

    Grid grid() {
        return Grid.of(ITEMS).block((hasBarriers ? 8 : 16) << (seed / 2 & 1));
    }

    private Grammar chooseGrammar() {
        List<Grammar> themes = new ArrayList<>(THEMES);
        Collections.shuffle(themes, random);
        boolean hasCaptures = style != Style.METHOD && random.nextInt(4) > 0;
        Grammar first = hasCaptures ? GRAMMARS.getFirst().and(CAPTURES) : GRAMMARS.getFirst();
        Grammar chosen = themes.stream().limit(1 + random.nextInt(2)).reduce(first, Grammar::and);
        return random.nextInt(8) == 0 ? chosen.and(FAULTS) : chosen;
    }

    /** Writes a method that takes all of the kernel's variables and returns one, and lets later code call it. */
    private Grammar withHelper(Grammar grammar, List<String> helpers) {
        List<String> variables = grammar.alternatives("variables").stream()
                .map(variable -> variable.substring(0, variable.indexOf(" =")))
                .toList();
        String returned = variables.get(random.nextInt(variables.size()));
        String result = nameIn(returned);
        String name = name() + "Helper" + helpers.size();
        helpers.add((style == Style.METHOD ? "static " : "")
                + returned.substring(0, returned.indexOf(' ')) + " " + name
                + "(int i, " + String.join(", ", variables) + ", DECLARED_INPUTS) { "
                + grammar.expand("$statement if ($bool) return " + result + "; $step ", random)
                + "out[i] += a ^ b; return " + result + "; }\n");
        String names = variables.stream().map(RandomObjectKernel::nameIn).collect(joining(", "));
        String call = result + " = " + name + "(i, " + names + ", INPUTS);";
        return grammar.and(new Grammar(Map.of("statement", List.of(call, call))));
    }

    private String body(Grammar grammar) {
        return grammar.alternatives("variables").stream().collect(joining("; ", "", "; "))
                + grammar.expand(hasBarriers ? "$statement $together $step " : "$body $leave ", random)
                + String.join(" ", grammar.alternatives("results"));
    }

    private String around(String body) {
        String start = "int i = item.globalX(); ";
        if (style == Style.METHOD) {
            return "static void " + name() + "(WorkItem item, DECLARED_INPUTS) { " + start + body + " }\n";
        }
        // It reads the others through `this`.
        String captured = Stream.concat(inputs.stream(), CAPTURED_OBJECTS.stream())
                .filter(input -> mentions(body, input) && random.nextBoolean())
                .map(input -> input + " = this." + nameIn(input) + "; ")
                .collect(joining());
        return style == Style.ITEM_LAMBDA
                ? "ItemKernel " + name() + "() { " + captured + "return item -> { " + start + body + " }; }\n"
                : "IndexKernel " + name() + "() { " + captured + "return i -> { " + body + " }; }\n";
    }

    private static boolean mentions(String code, String declaration) {
        return Pattern.compile("\\b" + nameIn(declaration) + "\\b")
                .matcher(code)
                .find();
    }

    private static String nameIn(String declaration) {
        return declaration.substring(declaration.indexOf(' ') + 1);
    }
}
