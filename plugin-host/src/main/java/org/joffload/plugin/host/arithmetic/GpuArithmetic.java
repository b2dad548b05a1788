package org.joffload.plugin.host.arithmetic;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.joffload.plugin.common.ScratchFolder;
import org.joffload.plugin.common.compile.CompilerProcess;
import org.joffload.plugin.common.compile.CompilerProcess.Result;
import org.joffload.plugin.host.text.HostText;
import org.joffload.spi.Source;

/**
 * Compiles preprocessed C++ so that a float which does not fit an integer, and a shift by too much, give a GPU's result.
 *
 * <p>C++ leaves both undefined, and g++ has no option for either. So each such operation gets a tag of
 * {@code arithmetic.h}, which does nothing unless the types are the right ones. Casts and shifts are found in the text.
 * Implicit conversions are found by the compiler: its first warning of one stops it, a check of the syntax alone locates
 * them all, and it starts again. Most sources have none, and are compiled once.
 *
 * <p>The text is read without knowing its types, so a tag may be misplaced, and then does not compile. That site alone
 * tries another way, or is left as written. Errors that the user sees are always about the text without tags.
 */
public final class GpuArithmetic {
    // GCC would turn one of these into another, and so get past the definitions in long_roundings.h.
    private static final List<String> OWN_ROUNDINGS = Stream.of("lrint", "llrint", "lround", "llround")
            .flatMap(name -> Stream.of("-fno-builtin-" + name, "-fno-builtin-" + name + "f"))
            .toList();
    private static final List<String> QUIET = List.of("-w");
    private static final List<String> SYNTAX_ONLY = List.of("-fsyntax-only");

    private final ScratchFolder folder;
    private final CompilerProcess process;
    private final List<String> command;
    private final boolean isFromJava;

    /** The command is the compiler with its options, but without files. */
    public GpuArithmetic(Source source, ScratchFolder folder, CompilerProcess process, List<String> command) {
        this.folder = folder;
        this.process = process;
        this.command = command.stream()
                .filter(option -> !option.matches("-w|--no-warnings|-Werror.*|-Wfatal-errors"))
                .toList();
        isFromJava = HostText.isFromJava(source);
    }

    /** Compiles with further arguments. A failure is that of the text as it was given, and has no warnings. */
    public Result compile(String preprocessed, List<String> arguments) {
        // Code from Java spells out Java's own meaning of each cast and shift.
        if (isFromJava) {
            return runQuietly(preprocessed, arguments);
        }
        Layout layout = new Layout(preprocessed);
        List<String> all =
                Stream.concat(OWN_ROUNDINGS.stream(), arguments.stream()).toList();
        return layout.tokens().isBalanced()
                ? compileWithTags(preprocessed, layout, all)
                : runQuietly(preprocessed, arguments);
    }

    private Result compileWithTags(String preprocessed, Layout layout, List<String> arguments) {
        Sites sites = new Sites(layout.tokens(), layout.isForClang());
        Supplier<Result> asWritten = once(() -> runQuietly(preprocessed, SYNTAX_ONLY));
        Diagnostics diagnostics;
        do {
            if (!sites.isAsking()) {
                Watch watch = new Watch();
                List<String> warnings = Diagnostics.options(layout.isForClang(), false);
                Result result = run(layout.onUsersLines(sites.wraps()), watch, warnings, arguments);
                if (!watch.sawConversion && result.succeeded()) {
                    return result;
                }
                if (!watch.sawConversion && !asWritten.get().succeeded()) {
                    return asWritten.get();
                }
            }
            diagnostics = diagnose(layout, sites.wraps());
            if (diagnostics.hasErrors() && !asWritten.get().succeeded()) {
                return asWritten.get();
            }
        } while (sites.learn(diagnostics));

        if (!diagnostics.hasErrors() && !sites.isAsking()) {
            Result result = runQuietly(layout.onUsersLines(sites.wraps()), arguments);
            if (result.succeeded()) {
                return result;
            }
        }
        return runQuietly(preprocessed, arguments);
    }

    private static <T> Supplier<T> once(Supplier<T> work) {
        List<T> done = new ArrayList<>();
        return () -> {
            if (done.isEmpty()) {
                done.add(work.get());
            }
            return done.getFirst();
        };
    }

    private Diagnostics diagnose(Layout layout, List<Wrap> wraps) {
        TokenLines source = layout.withTokenPerLine(wraps);
        List<String> log = new ArrayList<>();
        Predicate<String> keepAll = line -> {
            log.add(line);
            return false;
        };
        run(source.text(), keepAll, Diagnostics.options(layout.isForClang(), true), SYNTAX_ONLY);
        return new Diagnostics(source, log);
    }

    private Result runQuietly(String text, List<String> arguments) {
        return run(text, line -> false, QUIET, arguments);
    }

    private Result run(String text, Predicate<String> stopsAt, List<String> warnings, List<String> arguments) {
        folder.write(HostText.FILE, text.getBytes(ISO_8859_1));
        return process.run(
                Stream.of(command, warnings, arguments, List.of(HostText.FILE))
                        .flatMap(Collection::stream)
                        .toList(),
                stopsAt);
    }

    private static final class Watch implements Predicate<String> {
        private boolean sawConversion;

        @Override
        public boolean test(String line) {
            sawConversion |= Diagnostics.integerIn(line).isPresent() && !line.contains("joffload-system/");
            return sawConversion;
        }
    }
}
