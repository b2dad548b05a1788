package org.joffload.benchmarks.counts;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.joffload.benchmarks.pairs.Form;
import org.joffload.benchmarks.pairs.Pair;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Holds what {@code scripts/bench counts} prints. The code that ran is left in {@code benchmarks/target/pairs}. */
final class BudgetTest {
    private static final String MEAN = "mean";

    /** The most instructions over those of hand-written CUDA: checked, with FastMath, and unchecked. */
    private static final String BUDGETS = """
            saxpy             2.75  2.75  2.05
            stencil           2.19  2.19  1.53
            blackScholes      2.07  2.07  1.96
            nBody             2.96  2.96  1.62
            reduction         6.48  6.48  1.77
            matrixProduct     4.58  4.58  1.40
            softmax           5.21  5.21  2.22
            histogram         1.58  1.58  1.01
            gather            3.05  3.05  2.00
            scan              8.13  8.13  1.53
            transpose         2.99  2.99  1.57
            convolution       2.87  2.87  1.46
            quantisedProduct  4.75  4.75  1.97
            sparse            3.64  3.64  1.46
            binarySearch      1.66  1.66  1.26
            kMeans            5.10  5.10  2.00
            mean              3.37  3.37  1.65
            """;

    /** Each line has a card, a rule, and the pairs whose machine code is known to break it. */
    private static final String KNOWN_BREACHES = """
            sm_90 REGISTERS saxpy blackScholes reduction histogram gather scan transpose
            sm_90 FP64 blackScholes softmax
            sm_90 SWAP_LOOP reduction kMeans
            sm_89 REGISTERS saxpy reduction histogram gather scan binarySearch
            sm_89 FP64 blackScholes softmax
            sm_89 SWAP_LOOP reduction kMeans
            gfx90a REGISTERS saxpy stencil blackScholes nBody reduction softmax histogram gather scan transpose
            gfx90a REGISTERS quantisedProduct sparse kMeans
            gfx90a FP64 blackScholes softmax
            gfx90a SWAP_LOOP reduction kMeans
            gfx90a SPILL matrixProduct quantisedProduct
            """;

    private static Tools tools;
    private static Census census;

    @BeforeAll
    static void runEachPairInEachForm() {
        tools = TestTools.assumeSimulatorAndCompilers();
        census = Census.take(tools, Path.of("target/pairs"), Pair.ALL, List.of(Form.values()));
    }

    @ParameterizedTest
    @EnumSource(names = "HAND_WRITTEN", mode = EnumSource.Mode.EXCLUDE)
    void aFormRunsNoMoreInstructionsThanItsBudgets(Form form) {
        Map<String, Double> ratios =
                new LinkedHashMap<>(Map.of(MEAN, census.table().mean(form)));
        for (Pair pair : Pair.ALL) {
            ratios.put(
                    pair.name(),
                    census.instructionsPerWarp(pair, form) / census.instructionsPerWarp(pair, Form.HAND_WRITTEN));
        }

        assertThat(ratios)
                .allSatisfy((name, ratio) ->
                        assertThat(ratio).as(name).isPositive().isLessThanOrEqualTo(budget(name, form)));
    }

    @Test
    void theMachineCodeKeepsTheRules() {
        Inspection inspection = new Inspection(census, tools);

        Stream<String> breaches = Stream.of(Card.values())
                .flatMap(card -> Pair.ALL.stream()
                        .flatMap(pair ->
                                inspection.broken(pair, card).stream().map(rule -> card + " " + rule + " " + pair)));
        Stream<String> known = rows(KNOWN_BREACHES)
                .flatMap(row -> row.stream().skip(2).map(pair -> row.get(0) + " " + row.get(1) + " " + pair));
        assertThat(breaches).as(inspection.text()).containsExactlyInAnyOrderElementsOf(known.toList());
    }

    private static double budget(String name, Form form) {
        return rows(BUDGETS)
                .filter(row -> row.getFirst().equals(name))
                .mapToDouble(
                        row -> Double.parseDouble(row.get(List.of(Form.values()).indexOf(form))))
                .findFirst()
                .orElseThrow(() -> new AssertionError(name + " has no budget"));
    }

    private static Stream<List<String>> rows(String table) {
        return table.lines().map(line -> List.of(line.split(" +", -1)));
    }
}
