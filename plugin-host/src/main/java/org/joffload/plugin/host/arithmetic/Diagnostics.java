package org.joffload.plugin.host.arithmetic;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.joffload.cudafrontend.tokens.Range;
import org.joffload.plugin.host.text.HostText;

/** What g++ or clang++ says of a source that has a token on each line. */
final class Diagnostics {
    /** An expression of a floating type, and the type that it becomes. Only clang's ranges are always exact. */
    record Conversion(Range range, boolean isExact, String integer) {}

    // A type is 'name', or 'alias' {aka 'name'} in g++'s words and 'alias' (aka 'name') in clang's.
    private static final String TYPE = "(?:'[^']*' [{(]aka )?'(?:const |volatile )*(%s)'[})]?";
    private static final String INTEGER = "(?:(?:unsigned|signed|char|short|int|long|wchar_t|char\\d+_t) ?)+";
    private static final Pattern TO_INTEGER = Pattern.compile(": warning: .*conversion.* "
            + TYPE.formatted("float|double|long double") + " to " + TYPE.formatted(INTEGER) + "(?! [{(]aka)");
    private static final Pattern PLACE =
            Pattern.compile(Pattern.quote(HostText.FILE) + ":(\\d+):\\d+:(?:\\{(\\d+):\\d+-(\\d+):)?");
    private static final Pattern QUOTED_LINE = Pattern.compile(" *(\\d+)? \\|.*");

    private final TokenLines source;
    private final List<String> lines;

    Diagnostics(TokenLines source, List<String> lines) {
        this.source = source;
        this.lines = lines;
    }

    /** Returns the options that make a compiler warn of each conversion, and with ranges, show where it starts and ends. */
    static List<String> options(boolean isClang, boolean withRanges) {
        if (isClang) {
            return List.of(
                    "-Wfloat-conversion",
                    "-Wliteral-conversion",
                    "-ferror-limit=0",
                    "-fno-caret-diagnostics",
                    "-fdiagnostics-print-source-range-info");
        }
        return List.of(
                "-Wfloat-conversion",
                "-Woverflow",
                withRanges ? "-fdiagnostics-show-caret" : "-fno-diagnostics-show-caret");
    }

    /** Returns the integer type, if the line tells of a float that may not fit it. */
    static Optional<String> integerIn(String line) {
        boolean isConstantThatFits = line.contains("changes value from") && !line.contains("overflow in");
        Matcher matcher = TO_INTEGER.matcher(line);
        return !isConstantThatFits && matcher.find() ? Optional.of(matcher.group(2)) : Optional.empty();
    }

    List<Conversion> conversions() {
        List<Conversion> found = new ArrayList<>();
        for (int i = 0; i < lines.size(); i++) {
            Matcher place = PLACE.matcher(lines.get(i));
            Optional<String> integer = integerIn(lines.get(i));
            if (place.lookingAt() && integer.isPresent()) {
                boolean isClangs = place.group(2) != null;
                Optional<Range> range = isClangs ? rangeOf(place.group(2), place.group(3)) : quotedAfter(i);
                range.ifPresent(tokens -> found.add(new Conversion(tokens, isClangs, integer.get())));
            }
        }
        return found;
    }

    boolean hasErrors() {
        return lines.stream().anyMatch(Diagnostics::isError);
    }

    /** Returns a token for each error: its own, or for one in a header the nearest that the messages about it name. */
    List<Integer> errors() {
        List<Integer> found = new ArrayList<>();
        for (int i = 0; i < lines.size(); i++) {
            if (isError(lines.get(i))) {
                placeOfError(i).ifPresent(found::add);
            }
        }
        return found;
    }

    private static boolean isError(String line) {
        return line.contains(": error: ");
    }

    /** g++ says what led to an error before it, and clang after it. */
    private Optional<Integer> placeOfError(int error) {
        Optional<Integer> token = tokenIn(lines.get(error));
        for (int i = error - 1; i >= 0 && lines.get(i).contains("   required ") && token.isEmpty(); i--) {
            token = tokenIn(lines.get(i));
        }
        for (int i = error + 1; i < lines.size() && lines.get(i).contains(": note: ") && token.isEmpty(); i++) {
            token = tokenIn(lines.get(i));
        }
        return token;
    }

    private Optional<Integer> tokenIn(String line) {
        Matcher place = PLACE.matcher(line);
        return place.lookingAt() ? source.tokenOn(place.group(1)) : Optional.empty();
    }

    /** g++ quotes each line of the expression, with its number. */
    private Optional<Range> quotedAfter(int warning) {
        List<String> numbers = lines.subList(warning + 1, lines.size()).stream()
                .map(QUOTED_LINE::matcher)
                .takeWhile(Matcher::matches)
                .filter(quoted -> quoted.group(1) != null)
                .map(quoted -> quoted.group(1))
                .toList();
        return numbers.isEmpty() ? Optional.empty() : rangeOf(numbers.getFirst(), numbers.getLast());
    }

    private Optional<Range> rangeOf(String firstLine, String lastLine) {
        return source.tokenOn(firstLine)
                .flatMap(first -> source.tokenOn(lastLine).map(last -> new Range(first, last + 1)));
    }
}
