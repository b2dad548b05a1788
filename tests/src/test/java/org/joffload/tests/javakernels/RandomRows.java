package org.joffload.tests.javakernels;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.SplittableRandom;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Writes statements whose branches and indexes follow from the item's place and the arguments. A CPU settles those for
 * a piece of a row at a time. In a template, {@code #n} stands for a number below n.
 */
final class RandomRows {
    private static final Pattern NUMBER = Pattern.compile("#(\\d+)");
    private static final List<String> CONDITIONS = List.of(
            "i < #48",
            "i <= #48",
            "#48 > i",
            "i > #48",
            "#48 <= i",
            "i == #48",
            "i != #48",
            "#48 - i > rounds",
            "3 * i >= #140",
            "i + 2147483600 + #40 > 0",
            "-2147483600 - 2 * i < #9",
            "flag",
            "ints[rounds] > 0");
    private static final List<String> READS = List.of(
            "a += ints[i + #17] * i;",
            "b ^= bytes[i + #17] + chars[i + #9] - shorts[#9 + i];",
            "x = x * scale + floats[i + #17];",
            "y += doubles[rounds] * doubles[i + #17];",
            "c += longs[i + #17] >> rounds;",
            "if (i >= 2) a -= ints[i - #3];",
            "for (int k = -1; k <= 1; k++) x += floats[i + k + 1] * FLOATS[k + 1];",
            "a += b / (i + #3);",
            "b += ints[i + #22];");
    private static final List<String> WRITES =
            List.of("bytesOut[i] = (byte) a;", "charsOut[i] = (char) (b + i);", "spread[i + #99] = a + b;", "");

    private final SplittableRandom random;

    RandomRows(SplittableRandom random) {
        this.random = random;
    }

    /** All reads come before the first write, as the JVM path needs. */
    String statements() {
        String code = IntStream.range(0, 3).mapToObj(_ -> statement()).collect(joining("\n", "", "\n"));
        return code + filled(pick(WRITES)) + "longsOut[i] = c + a + b; floatsOut[i] = x; doublesOut[i] = y;\n";
    }

    private String statement() {
        return filled(
                switch (random.nextInt(5)) {
                    case 0 -> "if (" + pick(CONDITIONS) + ") { " + pick(READS) + " } else { " + pick(READS) + " }";
                    case 1 -> "if (" + pick(CONDITIONS) + " && " + pick(CONDITIONS) + ") return;";
                    case 2 -> "if (" + pick(CONDITIONS) + ") " + pick(READS);
                    default -> pick(READS);
                });
    }

    private String filled(String template) {
        return NUMBER.matcher(template).replaceAll(hole -> "" + random.nextInt(Integer.parseInt(hole.group(1))));
    }

    private String pick(List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
