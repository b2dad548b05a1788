package org.joffload.tests.javakernels;

import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Writes random Java expressions whose results Java defines exactly. In a template, {@code $i} stands for an int, and so on. */
final class RandomExpressions {
    /** The letters of int, long, float, double and boolean. */
    static final String TYPES = "ilfdz";

    private static final Pattern HOLE = Pattern.compile("\\$([ilfdz])");
    private static final Map<Character, List<String>> LITERALS = Map.of(
            'i', words("0 1 (-1) 2 7 31 33 255 65537 Integer.MAX_VALUE Integer.MIN_VALUE 'x' SEED"),
            'l', words("0L 1L (-1L) 63L 0x123456789ABCDEFL Long.MAX_VALUE Long.MIN_VALUE"),
            'f', words("0f (-0f) 1f 0.1f (-2.5f) 3e9f 1e-40f Float.MAX_VALUE Float.NaN Float.NEGATIVE_INFINITY"),
            'd', words("0.0 (-0.0) 1.0 0.1 (-1e19) 1e-310 Math.PI Double.NaN Double.POSITIVE_INFINITY"),
            'z', words("flag flag (i>20) (i==33) (i+2147483625>0) (-2147483630-3*i<=5)"));
    private static final Map<Character, List<String>> READS = Map.of(
            'i', words("""
                    ints[i] bytes[i] shorts[i] chars[i] ints[i+1] i ints.length ints[rounds] shorts[63-i] rounds
                    (i<32?ints[2*i]:rounds) (i>=3?bytes[i-3]:i) chars[Math.min(i+30,63)]"""),
            'l', words("longs[i] longs[i] longs[50-i] (i>60-rounds*9?7L:longs[i+12])"),
            'f', words("floats[i] floats[i+2] scale floats[Math.max(i-5,0)] floats[i/rounds]"),
            'd', words("doubles[i] doubles[i] doubles[rounds] (i==0?1.5:doubles[i-1])"),
            'z', words("flags[i] flags[i] (i<rounds*13) (rounds*11<=i) (i!=rounds+16) (40-i>rounds)"));
    private static final Map<Character, List<String>> GATHERS = Map.of(
            'i', words("ints[$i&63] INTS[$i&3] bytes[$i&63]"),
            'l', words("longs[$i&63]"),
            'f', words("floats[$i&63] FLOATS[$i&3]"),
            'd', words("doubles[$i&63]"),
            'z', words("flags[$i&63]"));
    private static final Map<Character, List<String>> OPERATIONS = Map.of(
            'i', words("""
                    ($i+$i) ($i-$i) ($i*$i) ($i/($i|1)) ($i%($i|1)) ($i/7) ($i%-8) ($i<<$i) ($i>>$i) ($i>>>$l) ($i&$i) ($i|$i) ($i^$i)
                    (~$i) (-$i) ($z?$i:$i) ((int)$l) ((int)$f) ((int)$d) ((byte)$i) ((short)$l) ((char)$f) Math.abs($i)
                    Math.min($i,$i) Math.max($i,$i) Math.round($f) Math.floorMod($i,$i|1) Integer.bitCount($i)
                    Long.numberOfLeadingZeros($l) Integer.numberOfTrailingZeros($i) Integer.rotateLeft($i,$i)
                    Integer.reverse($i) Float.floatToIntBits($f) Double.compare($d,$d) Long.compare($l,$l)"""),
            'l', words("""
                    ($l+$l) ($l-$i) ($l*$l) ($l/($l|1)) ($l%($l|1)) ($l<<$i) ($l>>$l) ($l>>>$i) ($l&$l) ($l|$i) ($l^$l) (-$l)
                    ($z?$l:$l) ((long)$i) ((long)$f) ((long)$d) Math.abs($l) Math.max($l,$l) Math.round($d)
                    Math.multiplyHigh($l,$l) Long.reverseBytes($l) Double.doubleToLongBits($d)"""),
            'f', words("""
                    ($f+$f) ($f-$f) ($f*$f) ($f*$f+$f) ($f/$f) ($f%$f) (-$f) ($z?$f:$f) ((float)$i) ((float)$l) ((float)$d)
                    Math.abs($f) Math.min($f,$f) Math.max($f,$f) Math.fma($f,$f,$f) ((float)Math.sqrt($f))
                    ((float)Math.floor($f)) Math.signum($f) Float.intBitsToFloat($i)"""),
            'd', words("""
                    ($d+$d) ($d-$f) ($d*$d) ($d*$d-$d) ($d/$d) (-$d) ($z?$d:$d) ((double)$i) ((double)$l) ((double)$f)
                    Math.abs($d) Math.min($d,$d) Math.max($d,$d) Math.fma($d,$d,$d) Math.sqrt($d) Math.ceil($d) Math.rint($d)"""),
            'z', words("""
                    ($i<$i) ($i>=$i) ($i==$i) ($l<=$l) ($l!=$l) ($f<$f) ($f>=$f) ($f==$f) ($d>$d) ($d<=$d) ($d!=$d) (!$z)
                    ($z&&$z) ($z||$z) ($z^$z) Float.isNaN($f) (i%3==0)"""));

    private final SplittableRandom random;
    private final Map<Character, List<String>> variables;
    private final boolean seesArguments;
    private final boolean gathers;

    /** The variables are read as they are when an expression is written. */
    RandomExpressions(
            SplittableRandom random, Map<Character, List<String>> variables, boolean seesArguments, boolean gathers) {
        this.random = random;
        this.variables = variables;
        this.seesArguments = seesArguments;
        this.gathers = gathers;
    }

    /** Fills the holes of a template with expressions up to that deep. */
    String fill(String template, int depth) {
        return HOLE.matcher(template)
                .replaceAll(hole -> Matcher.quoteReplacement(of(hole.group(1).charAt(0), depth)));
    }

    <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private String of(char type, int depth) {
        if (depth > 0 && random.nextInt(5) > 0) {
            return fill(pick((gathers && random.nextInt(8) == 0 ? GATHERS : OPERATIONS).get(type)), depth - 1);
        }
        int choice = random.nextInt(10);
        if (choice < 2) {
            return pick(LITERALS.get(type));
        }
        return pick((choice < 5 && seesArguments ? READS : variables).get(type));
    }

    private static List<String> words(String text) {
        return List.of(text.split("\\s+", -1));
    }
}
