package org.joffload.loader.program;

import static java.util.function.Function.identity;
import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.joffload.CompileException;
import org.joffload.spi.GlobalInfo;
import org.joffload.spi.ImageInfo;
import org.joffload.spi.KernelInfo;

/** Finds a program's kernels and globals by the names that users give, and says what there is when a name finds nothing. */
public final class NameLookup {
    /** From the closest. */
    private enum Fit {
        SYMBOL,
        WHOLE_NAME,
        WITHOUT_NAMESPACES,
        NONE
    }

    private static final Pattern PARAMETER_LIST =
            Pattern.compile("(?s)(?<name>[^<(]+(<.*>)?)\\s*\\((?<list>.*)\\)\\s*");
    private static final Pattern WORD_OR_SIGN = Pattern.compile("[\\p{L}\\w]+|\\S");

    private final String program;
    private final ImageInfo info;

    NameLookup(String program, ImageInfo info) {
        this.program = program;
        this.info = info;
    }

    /** For a global that the runtime asks for, which may be one of its own. */
    GlobalInfo anyGlobal(String name) {
        return info.globals().stream()
                .filter(global -> global.name().equals(name))
                .findFirst()
                .orElseGet(() -> global(name));
    }

    public GlobalInfo global(String wanted) {
        List<GlobalInfo> matches = best(wanted, info.usersGlobals(), GlobalInfo::name, GlobalInfo::symbol);
        if (matches.size() > 1) {
            boolean shareAName =
                    matches.stream().map(GlobalInfo::name).distinct().count() < matches.size();
            throw ambiguous(
                    "global",
                    wanted,
                    matches.stream()
                            .map(shareAName ? GlobalInfo::symbol : GlobalInfo::name)
                            .toList());
        }
        return matches.stream()
                .findFirst()
                .orElseThrow(() -> missing(
                        "global",
                        wanted,
                        info.usersGlobals().stream().map(GlobalInfo::name).toList(),
                        ""));
    }

    /** Returns nothing if only a compiler could tell. */
    Optional<KernelInfo> kernel(String wanted) {
        List<KernelInfo> matches = best(wanted, info.kernels(), KernelInfo::name, KernelInfo::symbol);
        List<String> refused = best(wanted, List.copyOf(info.absentKernels().keySet()), identity(), identity());
        Matcher withList = PARAMETER_LIST.matcher(wanted);
        if (matches.isEmpty() && refused.isEmpty() && withList.matches()) {
            matches = best(withList.group("name"), info.kernels(), KernelInfo::name, KernelInfo::symbol).stream()
                    .filter(kernel -> takes(kernel, withList.group("list")))
                    .toList();
        }
        boolean isExact = matches.size() == 1 && matches.getFirst().name().equals(wanted);
        if (matches.size() + refused.size() > 1 && !isExact) {
            boolean shareAName =
                    matches.stream().map(KernelInfo::name).distinct().count() < matches.size();
            throw ambiguous(
                    "kernel",
                    wanted,
                    Stream.concat(
                                    matches.stream()
                                            .map(kernel -> shareAName
                                                            && kernel.translated()
                                                                    .isEmpty()
                                                    ? kernel.symbol()
                                                    : shownName(kernel)),
                                    refused.stream())
                            .toList());
        }
        if (matches.isEmpty() && !refused.isEmpty()) {
            throw new CompileException(
                    "the kernel " + refused.getFirst() + " of " + program + " is refused: "
                            + info.absentKernels().get(refused.getFirst()),
                    "");
        }
        return matches.stream().findFirst();
    }

    /** Returns whether the source has a template of this name. */
    boolean isTemplate(String wanted) {
        return !templatesFor(wanted).isEmpty();
    }

    /** Returns the kernel that a name with parameters must mean, if there is no template or overload of that name. */
    Optional<KernelInfo> onlyKernelOf(String wanted) {
        List<KernelInfo> family = best(familyOf(wanted), info.kernels(), KernelInfo::name, KernelInfo::name);
        return family.size() == 1 && !isTemplate(wanted) ? Optional.of(family.getFirst()) : Optional.empty();
    }

    public boolean hasTemplates() {
        return info.absentKernels().keySet().stream().anyMatch(info::isTemplate);
    }

    /** Returns the kernels that were left out for what they use, with the reasons. */
    Map<String, String> refusedKernels() {
        Map<String, String> refused = new TreeMap<>(info.absentKernels());
        refused.keySet().removeIf(info::isTemplate);
        return refused;
    }

    /** Returns whether the source has any kernel of this name, whatever its arguments and parameters. */
    boolean hasFamily(String wanted) {
        return !best(familyOf(wanted), allKernelNames(), NameLookup::familyOf, name -> name)
                .isEmpty();
    }

    IllegalArgumentException noKernel(String wanted) {
        String advice = templatesFor(wanted).stream()
                .findFirst()
                .map(template ->
                        "; as for " + template + ", " + info.absentKernels().get(template))
                .orElse("");
        return missing("kernel", wanted, allKernelNames(), advice);
    }

    private List<String> templatesFor(String wanted) {
        List<String> templates = info.absentKernels().keySet().stream()
                .filter(name -> name.endsWith(">"))
                .toList();
        return best(familyOf(wanted), templates, NameLookup::familyOf, name -> name);
    }

    private List<String> allKernelNames() {
        return Stream.concat(info.kernels().stream().map(this::shownName), info.absentKernels().keySet().stream())
                .toList();
    }

    /** Translated overloads share a name, and each of their declarations starts with its type. */
    private String shownName(KernelInfo kernel) {
        if (kernel.translated().isEmpty()
                || info.kernels().stream()
                                .filter(other -> other.name().equals(kernel.name()))
                                .count()
                        == 1) {
            return kernel.name();
        }
        return kernel.declarations().stream()
                .map(declaration -> declaration.replaceFirst(" .*", ""))
                .collect(joining(", ", kernel.name() + "(", ")"));
    }

    private static String familyOf(String name) {
        return name.replaceFirst("(?s)[<(].*", "");
    }

    /** Returns those that a name fits most closely. */
    private static <T> List<T> best(
            String wanted, List<T> all, Function<T, String> nameOf, Function<T, String> symbolOf) {
        List<T> found = new ArrayList<>();
        Fit closest = Fit.WITHOUT_NAMESPACES;
        for (T each : all) {
            Fit fit = symbolOf.apply(each).equals(wanted) ? Fit.SYMBOL : fitOf(wanted, nameOf.apply(each));
            if (fit.compareTo(closest) < 0) {
                closest = fit;
                found.clear();
            }
            if (fit == closest) {
                found.add(each);
            }
        }
        return found;
    }

    /** An overload also answers to its plain name. */
    private static Fit fitOf(String wanted, String name) {
        String bare = wanted.replace(" ", "");
        String sought = bare.startsWith("::") ? bare.substring(2) : bare;
        String full = name.replace(" ", "");
        Matcher withList = PARAMETER_LIST.matcher(full);
        String plain = withList.matches() ? withList.group("name") : full;
        if (full.equals(sought) || plain.equals(sought)) {
            return Fit.WHOLE_NAME;
        }
        return full.endsWith("::" + sought) || plain.endsWith("::" + sought) ? Fit.WITHOUT_NAMESPACES : Fit.NONE;
    }

    /** Compares by words, so a typedef is left to the compiler. Each parameter may be given with its name or without. */
    private static boolean takes(KernelInfo kernel, String list) {
        List<String> given = list.isBlank() ? List.of() : List.of(list.split(",", -1));
        return given.size() == kernel.declarations().size()
                && IntStream.range(0, given.size()).allMatch(i -> {
                    List<String> declared = wordsOf(kernel.declarations().get(i));
                    List<String> words = wordsOf(given.get(i));
                    boolean endsInName =
                            declared.size() > 1 && !declared.getLast().matches("\\W|int|long|short|char|double");
                    return declared.equals(words)
                            || (endsInName
                                    && declared.subList(0, declared.size() - 1).equals(words));
                });
    }

    private static List<String> wordsOf(String parameter) {
        return WORD_OR_SIGN
                .matcher(parameter.strip().replaceFirst("^(\\w+)\\s+const\\b", "const $1"))
                .results()
                .map(MatchResult::group)
                .filter(word -> !word.startsWith("__restrict"))
                .toList();
    }

    private IllegalArgumentException ambiguous(String what, String wanted, List<String> matches) {
        return new IllegalArgumentException("the " + what + " name " + wanted + " is ambiguous in " + program
                + ": it matches " + String.join(", ", matches));
    }

    private IllegalArgumentException missing(String what, String wanted, List<String> present, String advice) {
        return new IllegalArgumentException(program + " has no " + what + " " + wanted + "; present: "
                + (present.isEmpty() ? "none" : String.join(", ", present)) + advice);
    }
}
