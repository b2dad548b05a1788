package org.joffload.cudafrontend.preprocess;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.joffload.CompileException;
import org.joffload.spi.Source;

/**
 * A C++ preprocessor for the user's own files. NVRTC and hipRTC cannot be asked to preprocess, and host code can be told
 * from device code only once macros and conditions are out of the way.
 *
 * <p>Other headers are noted and left out. The compiler's macros are known in conditions, through {@link CompilerFacts},
 * and elsewhere stay for the compiler to expand.
 */
public final class Preprocessor {
    /**
     * What a back end adds to a source.
     *
     * @param preamble directives that come before it
     * @param epilogue code that comes after it
     * @param isWellKnown tells the headers of systems and libraries, whose absence changes no kernel
     */
    public record Setting(String preamble, String epilogue, Predicate<String> isWellKnown) {}

    private static final int MAX_INCLUDE_DEPTH = 200;
    private static final int MAX_INCLUDES = 100_000;
    private static final Pattern CONDITION = Pattern.compile("(?m)^[ \\t]*#[ \\t]*(?:el)?if(?:n?def)?\\b([^/\n]*)");
    private static final Pattern NAME =
            Pattern.compile("\\b(?!(?:defined|true|false|not|and|or|xor|compl|bitand|bitor|\\w+_eq)\\b)[A-Za-z_]\\w*");

    private static final Pattern OF_HOST_LIBRARY = Pattern.compile("_OPENMP|\\w+_(VERSION|VER|MAJOR|MINOR)(_\\w*)?");

    private static final Pattern SOUNDS_LIKE_SETTINGS =
            Pattern.compile("(?i)config|option|param|setting|defines|precision|common");

    private record OpenFile(Headers.File file, LineReader reader, Deque<Group> groups) {}

    /** An {@code #if} and its branches. */
    private static final class Group {
        final Token directive;
        final int start;
        boolean isActive;
        boolean isDecided;
        boolean testsHostLibrary;
        Optional<String> doubt = Optional.empty();

        Group(Token directive, int start, boolean isDecided) {
            this.directive = directive;
            this.start = start;
            this.isDecided = isDecided;
        }
    }

    private final Setting setting;
    private final CompilerFacts compiler;
    private final Headers headers;
    private final Output output = new Output();
    private final Doubts doubts = new Doubts(output);
    private final Macros macros = new Macros(doubts::noteUse);
    private final Expander expander = new Expander(macros, this::nextLineOfCode);
    private final Conditions conditions;
    private final Deque<OpenFile> files = new ArrayDeque<>();
    private final Set<String> includedOnce = new HashSet<>();
    private final Map<String, Preprocessed.Include> leftOut = new LinkedHashMap<>();
    private int includes;

    private Preprocessor(Source source, Setting setting, CompilerFacts compiler) {
        this.setting = setting;
        this.compiler = compiler;
        headers = new Headers(source);
        conditions = new Conditions(macros, compiler, this::hasHeader, this::noteUnknown);
        open(new Headers.File(
                source.name(), setting.preamble() + source.text() + setting.epilogue(), Optional.empty()));
    }

    public static Preprocessed run(Source source, Setting setting, CompilerFacts compiler) {
        while (true) {
            try {
                Preprocessed result = new Preprocessor(source, setting, compiler).readAll();
                if (!compiler.hasOpenQuestions()) {
                    return result;
                }
            } catch (SourceError e) {
                if (!compiler.hasOpenQuestions()) {
                    throw new CompileException(source.name() + " does not compile", String.valueOf(e.getMessage()));
                }
            }
            // The answers may lead into other branches. Asking about those too saves runs of the compiler.
            Stream.concat(Stream.of(source.text()), source.headers().values().stream())
                    .flatMap(text -> CONDITION.matcher(text).results())
                    .flatMap(condition -> NAME.matcher(condition.group(1)).results())
                    .forEach(name -> compiler.macro(name.group()));
            compiler.settle();
        }
    }

    static String nameIn(Token directive, List<Token> words) {
        if (words.isEmpty() || !words.getFirst().isName()) {
            throw new SourceError(directive, directive.text() + " needs the name of a macro");
        }
        return words.getFirst().text();
    }

    private Preprocessed readAll() {
        expander.drainTo(output::add);
        return new Preprocessed(output.toString(), List.copyOf(leftOut.values()), macros.plainValues(), doubts.all());
    }

    private void open(Headers.File file) {
        files.push(new OpenFile(file, new LineReader(file.identity(), file.text()), new ArrayDeque<>()));
    }

    private Deque<Group> groups() {
        return files.element().groups();
    }

    private boolean isActive() {
        return groups().isEmpty() || groups().element().isActive;
    }

    private List<Token> nextLineOfCode() {
        while (!files.isEmpty()) {
            List<Token> line = files.element().reader().nextLine();
            if (line.isEmpty()) {
                if (!groups().isEmpty()) {
                    throw new SourceError(groups().element().directive, "this #if has no #endif");
                }
                files.pop();
            } else if (!line.getFirst().is("#")) {
                if (isActive()) {
                    return line;
                }
            } else if (line.size() > 1) {
                Optional<Token> pragma = obey(line.get(1), line.subList(2, line.size()));
                if (pragma.isPresent()) {
                    return List.of(pragma.get());
                }
            }
        }
        return List.of();
    }

    /** Returns a pragma, if that is what the directive leaves. */
    private Optional<Token> obey(Token directive, List<Token> words) {
        switch (directive.text()) {
            case "if", "ifdef", "ifndef" -> {
                groups().push(new Group(directive, output.length(), !isActive()));
                enterBranch(directive, words);
            }
            case "elif", "elifdef", "elifndef", "else" -> enterBranch(directive, words);
            case "endif" -> {
                Group group = innermost(directive);
                groups().pop();
                group.doubt.ifPresent(cause -> doubts.add(group.start, cause));
            }
            case "pragma" -> {
                return isActive() ? pragma(directive, words) : Optional.empty();
            }
            default -> {
                if (isActive()) {
                    obeyActive(directive, words);
                }
            }
        }
        return Optional.empty();
    }

    private void obeyActive(Token directive, List<Token> words) {
        switch (directive.text()) {
            case "define" -> {
                doubts.noteDefinition(
                        nameIn(directive, words),
                        groups().stream().flatMap(group -> group.doubt.stream()).findFirst());
                macros.define(Macro.parse(words));
            }
            case "undef" -> macros.undefine(nameIn(directive, words));
            case "include", "include_next", "import" -> include(directive, words);
            case "line" -> renumber(directive, expander.expand(words));
            case "error" -> {
                // What only host code needs is no reason to stop.
                if (groups().stream().noneMatch(group -> group.testsHostLibrary)) {
                    throw new SourceError(directive, "#error " + Token.spell(words));
                }
            }
            case "warning", "ident" -> {}
            default ->
                renumber(
                        directive,
                        Stream.concat(Stream.of(directive), words.stream()).toList());
        }
    }

    private Group innermost(Token directive) {
        if (groups().isEmpty()) {
            throw new SourceError(directive, "#" + directive.text() + " has no #if");
        }
        return groups().element();
    }

    private void enterBranch(Token directive, List<Token> words) {
        Group group = innermost(directive);
        doubts.startCondition();
        group.isActive = !group.isDecided && (directive.is("else") || conditions.holds(directive, words));
        group.isDecided |= group.isActive;
        Optional<String> doubt = doubts.endCondition();
        group.doubt = group.doubt.or(() -> doubt);
    }

    private void noteUnknown(String macro) {
        doubts.noteUnknown(macro);
        groups().element().testsHostLibrary |= OF_HOST_LIBRARY.matcher(macro).matches();
    }

    private void include(Token directive, List<Token> words) {
        Preprocessed.Include include = includeIn(directive, words);
        Optional<Headers.File> file =
                headers.find(include.name(), files.element().file(), directive);
        if (file.isEmpty()) {
            leftOut.putIfAbsent(include.name(), include);
            if ((include.isQuoted()
                            || SOUNDS_LIKE_SETTINGS.matcher(include.name()).find())
                    && !setting.isWellKnown().test(include.name())) {
                doubts.noteMissing(include);
            }
        } else if (files.size() > MAX_INCLUDE_DEPTH || ++includes > MAX_INCLUDES) {
            throw new SourceError(
                    directive,
                    "headers are included more than " + MAX_INCLUDE_DEPTH + " deep, or more than " + MAX_INCLUDES
                            + " times");
        } else if (!includedOnce.contains(file.get().identity())) {
            open(file.get());
        }
    }

    private boolean hasHeader(List<Token> words) {
        Token directive = groups().element().directive;
        String name = includeIn(directive, words).name();
        return headers.find(name, files.element().file(), directive).isPresent() || compiler.hasHeader(name);
    }

    private Preprocessed.Include includeIn(Token directive, List<Token> words) {
        String name = Token.spell(!words.isEmpty() && words.getFirst().isName() ? expander.expand(words) : words);
        int end = name.indexOf(name.startsWith("<") ? '>' : '"', 1);
        if (end < 0 || !(name.startsWith("<") || name.startsWith("\""))) {
            throw new SourceError(directive, "a header's name must stand in quotes or angle brackets: " + name);
        }
        return new Preprocessed.Include(
                name.substring(1, end).strip(),
                name.startsWith("\""),
                directive.place().toString());
    }

    private void renumber(Token directive, List<Token> words) {
        if (words.isEmpty() || !words.getFirst().text().matches("\\d{1,9}")) {
            throw new SourceError(directive, "#" + directive.text() + " is not understood");
        }
        files.element()
                .reader()
                .renumber(
                        Integer.parseInt(words.getFirst().text()),
                        words.stream().skip(1).findFirst().map(name -> Token.unquote(name.text())));
    }

    private Optional<Token> pragma(Token directive, List<Token> words) {
        String name = words.size() > 2 ? Token.unquote(words.get(2).text()) : "";
        switch (words.isEmpty() ? "" : words.getFirst().text()) {
            case "once" -> includedOnce.add(files.element().file().identity());
            case "push_macro" -> macros.push(name);
            case "pop_macro" -> macros.pop(name);
            default -> {
                return Pragmas.forCompiler(directive, words, expander);
            }
        }
        return Optional.empty();
    }
}
