package org.joffload.loader.headers;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.joffload.ImageException;
import org.joffload.spi.Includes;
import org.joffload.spi.Includes.Header;

/**
 * A source and its headers as one self-contained set of texts, for a compiler that cannot ask for headers, such as an
 * OpenCL driver. Each include is redirected to a plain name. Conditions are not evaluated, so a header in a dead branch is
 * gathered too, and so is each header that a macro might name.
 */
public final class GatheredHeaders {
    private static final int MAX_HEADERS = 10_000;
    private static final String GAP = "(?:[ \\t]|\\\\\\n|/\\*.*?\\*/)*+";
    private static final Pattern INCLUDE = Pattern.compile(
            "(?m)(?<lead>^" + GAP + "#" + GAP + "|\\b__has_(?=\\w+[ \\t]*\\())"
                    + "include(?<next>_next)?\\b(?<gap>" + GAP + "(?:\\([ \\t]*)?)"
                    + "(?<subject>\"[^\"\\n]+\"|<[^>\\n]+>|(?<macro>[A-Za-z_]\\w*(?:[ \\t]*\\((?:[^()\\n]|\\([^()\\n]*\\))*+\\))?))");
    private static final Pattern SAFE_FILE_NAME = Pattern.compile("\\w[\\w.-]*(/\\w[\\w.-]*)*");

    private final String mainName;
    private final SearchOrder search;
    // The main file is the first.
    private final List<Header> files = new ArrayList<>();
    private final Map<String, String> aliases = new HashMap<>();
    private final Map<String, String> headers = new HashMap<>();
    private final String mainText;
    private boolean macroNamesHeader;
    private boolean isComplete = true;

    /** The text has its {@code #line} directives. */
    public GatheredHeaders(String name, String text, SearchOrder search, Lookups lookups) {
        this.search = search;
        mainName = name;
        files.add(new Header("", name, text, false, search.includes(lookups)));
        List<String> texts;
        int known;
        // A header may define a macro that names another, in a file that was looked at before.
        do {
            known = files.size();
            texts = redirectAll();
        } while (macroNamesHeader && files.size() > known);
        mainText = texts.getFirst();
        for (int i = 1; i < files.size(); i++) {
            headers.put(aliasOf(files.get(i)), SourceText.named(files.get(i).name(), texts.get(i)));
        }
        if (!isComplete) {
            search.given().forEach((given, header) -> {
                if (SAFE_FILE_NAME.matcher(given).matches()) {
                    headers.putIfAbsent(given, SourceText.normalise(header));
                }
            });
        }
    }

    public String mainText() {
        return mainText;
    }

    /** Returns the texts by relative names that are safe to use as files. */
    public Map<String, String> headers() {
        return headers;
    }

    /** Returns where the compiler should look for a header that a macro names, should that not be among the others. */
    public List<Path> foldersForCompiler() {
        return macroNamesHeader ? search.foldersOnDisk() : List.of();
    }

    /** Returns false if a macro names a header that could not be foreseen. */
    public boolean isComplete() {
        return isComplete;
    }

    private List<String> redirectAll() {
        isComplete = true;
        headers.clear();
        List<String> texts = new ArrayList<>();
        PossibleExpansions macros =
                new PossibleExpansions(files.stream().map(Header::text).toList());
        for (int i = 0; i < files.size(); i++) {
            Includes includer = files.get(i).includes();
            texts.add(INCLUDE.matcher(files.get(i).text())
                    .replaceAll(include -> Matcher.quoteReplacement(redirect(include, includer, macros))));
        }
        return texts;
    }

    private String redirect(MatchResult include, Includes includer, PossibleExpansions macros) {
        boolean isMacro = include.group("macro") != null;
        Set<String> subjects = isMacro ? macros.of(include.group("macro")) : Set.of(include.group("subject"));
        Map<String, String> found = new HashMap<>();
        for (String subject : subjects) {
            if (subject.matches("\".+\"|<.+>")) {
                String name = subject.substring(1, subject.length() - 1);
                Optional<Header> header = include.group("next") != null
                        ? includer.findNext(name)
                        : includer.find(name, subject.startsWith("\""));
                header.ifPresent(each -> found.put(name, aliasOf(each)));
            }
        }
        macroNamesHeader |= isMacro;
        isComplete &= !(isMacro && found.isEmpty());
        if (subjects.size() == 1 && found.size() == 1) {
            return include.group("lead") + "include" + include.group("gap") + '"'
                    + found.values().iterator().next() + '"';
        }
        found.forEach(this::forward);
        return include.group();
    }

    /** Only the compiler knows which of several names a macro gives, so each leads to its header. */
    private void forward(String name, String alias) {
        String text = "#include \"" + name.replaceAll("[^/]+/", "../").replaceFirst("[^/]+$", alias) + "\"\n";
        isComplete &= SAFE_FILE_NAME.matcher(name).matches()
                && headers.computeIfAbsent(name, _ -> text).equals(text);
    }

    private String aliasOf(Header header) {
        String alias = aliases.get(header.identity());
        if (alias == null) {
            if (aliases.size() == MAX_HEADERS) {
                throw new ImageException(mainName + " includes more than " + MAX_HEADERS + " headers");
            }
            alias = "joffload-header-" + aliases.size() + ".h";
            aliases.put(header.identity(), alias);
            files.add(header);
        }
        return alias;
    }
}
