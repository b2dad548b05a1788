package org.joffload.tests.javakernels;

import static java.util.stream.Collectors.joining;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.joffload.Grid;

/**
 * Writes a class of random kernels in the subset. Kernel {@code kN} depends on the seed N alone.
 *
 * <p>No item writes what another reads between two barriers, so the order of the items does not matter. A few kernels
 * divide by zero, use a bad index or throw.
 */
final class RandomKernels {
    static final String CLASS = "Random";
    private static final int ITEMS = 48;
    private static final int LENGTH = 64;

    private static final Map<Character, String> TYPE_NAMES =
            Map.of('i', "int", 'l', "long", 'f', "float", 'd', "double", 'z', "boolean");
    private static final String PARAMETERS = """
            WorkItem item, int rounds, boolean flag, float scale, int[] ints, long[] longs, float[] floats,
            double[] doubles, byte[] bytes, short[] shorts, char[] chars, boolean[] flags, int[] intsOut, long[] longsOut,
            float[] floatsOut, double[] doublesOut, byte[] bytesOut, char[] charsOut, boolean[] flagsOut, int[] sums,
            int[] spread""";
    private static final List<String> UPDATES = List.of(
            "a = $i;",
            "b += $i;",
            "a ^= b++ + $i;",
            "b = a-- * $i;",
            "a >>>= $i;",
            "a *= $f;",
            "c = $l;",
            "c -= $l;",
            "x = $f;",
            "x += $f;",
            "y = $d;",
            "y *= $d;",
            "p = $z;",
            "p |= $z;",
            "a = b = $i;");
    private static final List<String> STORES = List.of(
            "bytesOut[i] += $i;",
            "charsOut[i]--;",
            "flagsOut[i] ^= $z;",
            "a += intsOut[i]++;",
            "c ^= (longsOut[i] += $l);",
            "spread[2 * i + 1] += $i;",
            "spread[2 * i + ($i & 1)] ^= $i;",
            "spread[143 - i] = $i;",
            "spread[144 + Math.min(i, 99)] -= $i;",
            "if (i >= 3) spread[189 + i] = $i;");
    private static final List<String> FAULTS = List.of(
            "a += ints[$i % 70];",
            "b = $i / ($i & 15);",
            "c %= $l & 31;",
            "a += ints[i + 17];",
            "b -= bytes[i - 1];",
            "b += shorts[40 - i];",
            "if ($z) c += longs[2 * i];",
            "if ($z) a -= ints[rounds * 30];",
            "if ($z && i == 7) throw new IllegalStateException(\"a is \" + a + \", x is \" + x);",
            "a = Math.addExact(a, $i);");

    private final int seed;
    private final SplittableRandom random;
    private final Map<Character, List<String>> variables = Map.of(
            'i',
            new ArrayList<>(List.of("a", "b")),
            'l',
            List.of("c"),
            'f',
            List.of("x"),
            'd',
            List.of("y"),
            'z',
            List.of("p"));
    private final Deque<String> loops = new ArrayDeque<>();
    private final StringBuilder helpers = new StringBuilder();
    // Plain kernels have only what a compiler can vectorise.
    private final boolean isPlain;
    // Most are small, because compiling them is what takes the time.
    private final boolean isLarge;
    // The host has more forms for short code.
    private final boolean isTiny;
    private final int block;
    private RandomExpressions expressions;
    private boolean inHelper;
    private int names;

    private RandomKernels(int seed) {
        this.seed = seed;
        random = new SplittableRandom(seed);
        isPlain = seed % 3 == 0;
        isLarge = seed % 7 == 0;
        isTiny = !isLarge && seed % 5 < 2;
        block = blockWithBarriers(seed);
        expressions = new RandomExpressions(random, variables, true, !isPlain);
    }

    static String source(int firstSeed, int count) {
        StringBuilder kernels = new StringBuilder();
        StringBuilder helpers = new StringBuilder();
        for (int seed = firstSeed; seed < firstSeed + count; seed++) {
            RandomKernels writer = new RandomKernels(seed);
            kernels.append(writer.kernel());
            helpers.append(writer.helpers);
        }
        return """
                import org.joffload.WorkItem;
                interface Constants {
                    int SEED = Integer.parseInt("-12345");
                    int[] INTS = {3, -1, Integer.MIN_VALUE, SEED};
                    float[] FLOATS = {0.5f, -0f, Float.NaN, 1e30f};
                }
                class %s implements Constants {
                %s}
                class Helpers implements Constants {
                %s}
                """.formatted(CLASS, kernels, helpers);
    }

    /** The host runs 16 or 8 neighbours at once, and the rest of a row in other ways. So rows have many lengths. */
    static Grid grid(int seed) {
        if (hasBarriers(seed)) {
            return Grid.of(ITEMS).block(blockWithBarriers(seed));
        }
        return switch (new SplittableRandom(seed * 31L).nextInt(8)) {
            case 0 -> Grid.of(ITEMS - 1);
            case 1 -> Grid.of(ITEMS).block(12);
            case 2 -> Grid.of(21, 2).block(21, 2);
            case 3 -> Grid.of(ITEMS / 2, 2).block(ITEMS / 2, 1);
            case 4 -> Grid.of(ITEMS - 3).block(ITEMS - 3);
            default -> Grid.of(ITEMS).block(ITEMS);
        };
    }

    private static int blockWithBarriers(int seed) {
        return List.of(16, 24, 12).get(Math.floorMod(seed / 8, 3));
    }

    static Object[] arguments(int seed) {
        SplittableRandom random = new SplittableRandom(~seed);
        long[] edges = {0, 1, -1, Integer.MIN_VALUE, Integer.MAX_VALUE, Long.MIN_VALUE, 0x7FF0L << 48, 0x7F80_0000};
        long[] longs = LongStream.generate(() -> switch (random.nextInt(3)) {
                    case 0 -> edges[random.nextInt(edges.length)];
                    case 1 -> random.nextInt(-20, 20);
                    default -> random.nextLong();
                })
                .limit(LENGTH)
                .toArray();
        int[] ints = new int[LENGTH];
        float[] floats = new float[LENGTH];
        double[] doubles = new double[LENGTH];
        byte[] bytes = new byte[LENGTH];
        short[] shorts = new short[LENGTH];
        char[] chars = new char[LENGTH];
        boolean[] flags = new boolean[LENGTH];
        for (int i = 0; i < LENGTH; i++) {
            long bits = longs[random.nextInt(LENGTH)];
            ints[i] = (int) bits;
            floats[i] = random.nextBoolean() ? Float.intBitsToFloat((int) bits) : random.nextFloat(-100, 100);
            doubles[i] = random.nextBoolean() ? Double.longBitsToDouble(bits) : random.nextDouble(-100, 100);
            bytes[i] = (byte) random.nextInt();
            shorts[i] = (short) random.nextInt();
            chars[i] = (char) random.nextInt();
            flags[i] = random.nextBoolean();
        }
        return new Object[] {
            1 + random.nextInt(3),
            random.nextBoolean(),
            random.nextFloat(),
            ints,
            longs,
            floats,
            doubles,
            bytes,
            shorts,
            chars,
            flags,
            new int[ITEMS],
            new long[ITEMS],
            new float[ITEMS],
            new double[ITEMS],
            new byte[ITEMS],
            new char[ITEMS],
            new boolean[ITEMS],
            new int[4],
            new int[5 * ITEMS]
        };
    }

    private static boolean hasBarriers(int seed) {
        return seed % 8 == 1;
    }

    private String kernel() {
        StringBuilder code = new StringBuilder("static void k" + seed + "(" + PARAMETERS + ") {\n");
        code.append(
                "int i = item.globalY() * item.globalSizeX() + item.globalX(), a = ints[i], b = i; long c = longs[i]; float x = floats[i]; double y = doubles[i]; boolean p = flag;\n");
        if (seed % 8 == 5) {
            return code + new RandomRows(random).statements() + "}\n";
        }
        if (!isPlain) {
            code.append("int[] own = new int[4];\n");
        }
        if (hasBarriers(seed)) {
            code.append("int t = item.localX(); int[] left = item.sharedInts(" + block + "), right = item.sharedInts("
                    + block + ");\n");
            code.append(statement(0)).append(withBarriers(isLarge ? 2 : 1)).append(statement(isLarge ? 1 : 0));
        } else {
            code.append(random.nextInt(4) == 0 ? "if (i >= 44 - rounds || i < rounds) return;\n" : "");
            code.append(isLarge ? statements(3, 2) : statements(2, 1));
        }
        if (random.nextInt(10) == 0) {
            code.append(fill(expressions.pick(FAULTS)));
        }
        if (random.nextInt(4) == 0) {
            code.append(fill("if ($z) return;"));
        }
        code.append("longsOut[i] ^= c + a * 0x10001L + ((long) b << 32) + (p ? 1 : 0)"
                + (isPlain ? "" : " + own[0] - own[3]") + "; floatsOut[i] = x; doublesOut[i] = y;\n}\n");
        return code.toString();
    }

    /** Returns code that all items of a block go through together. */
    private String withBarriers(int depth) {
        String name = "u" + names++;
        return switch (depth == 0 ? random.nextInt(2) : random.nextInt(2, 7)) {
            case 0 ->
                fill("left[t] += $i; item.barrier(); a ^= left[(t + " + random.nextInt(block) + ") % " + block
                        + "]; item.barrier();");
            case 1 ->
                fill("right[t] = $i; item.barrier(); b += right[" + (block - 1) + " - t]; item.barrier(); { int[] "
                        + name + " = left; left = right; right = " + name + "; }");
            case 2 ->
                "for (int " + name + " = 0; " + name + " < rounds; " + name + "++) {\n" + withBarriers(depth - 1)
                        + "b += " + name + ";\n" + statement(1) + "}\n";
            case 3 ->
                "if (item.blockX() != 1 && rounds > 1 || ints[item.blockX()] > 0) {\n" + withBarriers(depth - 1)
                        + "} else {\n" + statement(1) + "}\n";
            case 4 ->
                "{ int " + name + " = 8; do {\n" + statement(0) + name + " >>= 1; if (" + name
                        + " == rounds) continue;\n" + withBarriers(depth - 1) + "if (" + name
                        + " == item.blockX() + 2) break; } while (" + name + " > 0); a += " + name + "; }\n";
            case 5 -> withBarriers(0) + statement(1) + withBarriers(depth - 1);
            default -> withBarriers(0);
        };
    }

    private String statements(int count, int depth) {
        return IntStream.range(0, count).mapToObj(_ -> statement(depth)).collect(joining());
    }

    private String statement(int depth) {
        int choice = depth == 0 ? random.nextInt(6) : random.nextInt(isPlain ? 9 : 13);
        return switch (choice) {
            case 0 -> inHelper ? update() : fill(expressions.pick(STORES));
            case 1 ->
                loops.isEmpty()
                        ? update()
                        : fill("if ($z) " + expressions.pick(List.of("break ", "continue "))
                                + expressions.pick(List.copyOf(loops)) + ";");
            case 2 ->
                isPlain || inHelper
                        ? update()
                        : fill(expressions.pick(List.of(
                                "own[$i & 3] += $i;",
                                "own[rounds] ^= $i;",
                                "a -= own[$i & 3]--;",
                                "item.atomicAdd(sums, $i & 3, $i);")));
            case 6 -> fill("if ($z) {") + statement(depth - 1) + "}\n";
            case 7 -> fill("if ($z) {") + statement(depth - 1) + "} else {\n" + statement(depth - 1) + "}\n";
            case 8, 9 -> loop(depth);
            case 10 ->
                fill("switch ($i & 7) {") + "case 0:\n" + statement(depth - 1) + "case "
                        + expressions.pick(List.of(1, 1000)) + ": case 2:\n" + statement(0) + "break; default:\n"
                        + statement(0) + "}\n";
            case 11 ->
                fill(
                        "a += b + switch ($i % 3) { case 0 -> $i; case 1, -2 -> { for (int s = 0; s < 2; s++) b ^= $i; yield b; } default -> $i; };");
            case 12 -> inHelper ? update() : call();
            default -> update();
        };
    }

    private String update() {
        return fill(expressions.pick(UPDATES));
    }

    private String loop(int depth) {
        String counter = "n" + names++;
        String label = "loop" + names++;
        String bound = isPlain || random.nextInt(3) == 0
                ? expressions.pick(inHelper ? List.of("3") : List.of("3", "rounds"))
                : expressions.fill("($i & 3)", 1);
        variables.get('i').add(counter);
        loops.push(label);
        String body = statements(2, depth - 1);
        loops.pop();
        variables.get('i').remove(counter);
        return switch (random.nextInt(3)) {
            case 0 ->
                label + ": for (int " + counter + " = 0; " + counter + " < " + bound + "; " + counter + "++) {\n" + body
                        + "}\n";
            case 1 ->
                "{ int " + counter + " = " + bound + "; " + label + ": while (" + counter + "-- > 0) {\n" + body
                        + "} }\n";
            default ->
                "{ int " + counter + " = 0; " + label + ": do {\n" + body + "} while (++" + counter + " < " + bound
                        + "); }\n";
        };
    }

    private String call() {
        char type = RandomExpressions.TYPES.charAt(random.nextInt(RandomExpressions.TYPES.length()));
        RandomKernels helper = new RandomKernels(random.nextInt());
        helper.inHelper = true;
        helper.expressions = new RandomExpressions(helper.random, helper.variables, false, false);
        String name = "h" + seed + "_" + names++;
        helpers.append("static " + TYPE_NAMES.get(type) + " " + name
                        + "(int i, boolean flag, int a, int b, long c, float x, double y, boolean p) {\n")
                .append(helper.statement(1))
                .append(helper.fill("if ($z) return $" + type + "; return $" + type + ";"))
                .append("}\n");
        return fill(variables.get(type).getFirst() + " = Helpers." + name + "(i, flag, $i, b, c, x, y, p);");
    }

    private String fill(String template) {
        return expressions.fill(template, isTiny ? 1 : 2) + "\n";
    }
}
