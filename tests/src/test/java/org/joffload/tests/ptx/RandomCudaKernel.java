package org.joffload.tests.ptx;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * A defined, race-free CUDA C++ kernel that follows from a seed. It has a shape that the host rewrites, and twists that stray
 * from what a rewriting might assume.
 *
 * @param globals the declarations that it may share with other kernels
 * @param code the kernel, with the declarations that are its own
 */
record RandomCudaKernel(int seed, List<String> globals, String code) {
    /** So many kernels with consecutive seeds are meant for one source. */
    static final int PER_SOURCE = 40;

    private static final boolean HAS_WILD_CASTS_AND_SHIFTS = true;
    // A twist may make the host wary of its whole source, so a source has only a few.
    private static final int TWISTS_PER_SOURCE = 5;
    // In characters. A longer kernel takes long to compile, and to understand when it fails.
    private static final int LONGEST = 1800;
    private static final int MOST_DRAFTS = 2000;

    private static final String BITS = "#define BITS(v) ((unsigned) (v) + (unsigned) ((long long) (v) >> 32))\n";
    private static final Grammar SHAPES = Grammar.readAll("shapes.txt").getFirst();
    private static final List<Grammar> NAMES = Grammar.readAll("names.txt");
    private static final List<Grammar> HIDDEN_CODE = Grammar.readAll("hidden-code.txt");
    private static final List<Grammar> NUMBERS = Grammar.readAll("numbers.txt");
    private static final List<Grammar> GPU_RESULTS = Grammar.readAll("gpu-results.txt");

    static RandomCudaKernel of(int seed) {
        SplittableRandom random = new SplittableRandom(seed);
        List<Grammar> twists = twistsFor(seed, random);
        // Some twists shut each other out, or make every kernel long.
        String code = draft(seed, twists, random, each -> twists.stream().allMatch(each::uses))
                .or(() -> draft(seed, twists, random, _ -> true))
                .orElseThrow(() -> new IllegalStateException("seed " + seed + " gives no kernel that is short enough"));
        String hiding = declarations(twists, "private").collect(joining(" "));
        return new RandomCudaKernel(
                seed,
                declarations(twists, "global").toList(),
                hiding.isEmpty() ? code : "namespace of" + seed + " { " + hiding + " " + code + " }");
    }

    private static Optional<String> draft(
            int seed, List<Grammar> twists, SplittableRandom random, Predicate<Expansion> isWanted) {
        return Stream.generate(() -> new Expansion("${seed: " + seed + "} $kernel", SHAPES, twists, random))
                .limit(MOST_DRAFTS)
                .filter(each -> each.text().length() <= LONGEST && isWanted.test(each))
                .map(Expansion::text)
                .findFirst();
    }

    static String sourceOf(List<RandomCudaKernel> kernels) {
        Stream<String> globals =
                kernels.stream().flatMap(kernel -> kernel.globals.stream()).distinct();
        return BITS
                + Stream.concat(globals, kernels.stream().map(RandomCudaKernel::code))
                        .map(RandomCudaKernel::inLines)
                        .collect(joining("\n"));
    }

    String name() {
        return "seed" + seed;
    }

    String source() {
        return sourceOf(List.of(this));
    }

    private static List<Grammar> twistsFor(int seed, SplittableRandom random) {
        List<Grammar> twists = new ArrayList<>();
        for (List<Grammar> kind : List.of(NAMES, HIDDEN_CODE)) {
            int place = seed / PER_SOURCE * TWISTS_PER_SOURCE + random.nextInt(TWISTS_PER_SOURCE);
            if (random.nextBoolean()) {
                twists.add(kind.get(place % kind.size()));
            }
        }
        if (twists.isEmpty()) {
            twists.add(NUMBERS.get(random.nextInt(NUMBERS.size())));
        }
        if (random.nextInt(8) == 0 && HAS_WILD_CASTS_AND_SHIFTS) {
            twists.addAll(GPU_RESULTS);
        }
        return twists;
    }

    private static Stream<String> declarations(List<Grammar> twists, String rule) {
        return twists.stream().flatMap(twist -> twist.alternatives(rule).stream());
    }

    /** Gives each statement a line. The braces of a block have spaces around them, and those of a list do not. */
    private static String inLines(String code) {
        StringBuilder lines = new StringBuilder();
        List<String> line = new ArrayList<>();
        int depth = 0;
        long openParentheses = 0;
        for (String word : code.strip().split("\\s+", -1)) {
            line.add(word);
            openParentheses += word.chars().filter(c -> c == '(').count()
                    - word.chars().filter(c -> c == ')').count();
            depth -= word.matches("};?") ? 1 : 0;
            if (word.matches("[{}]|.*;") && openParentheses == 0) {
                lines.append(String.join(" ", line).indent(4 * depth));
                line.clear();
            }
            depth += word.equals("{") ? 1 : 0;
        }
        return lines.toString();
    }
}
