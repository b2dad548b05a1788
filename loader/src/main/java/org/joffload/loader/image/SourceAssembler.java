package org.joffload.loader.image;

import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.joffload.loader.headers.GatheredHeaders;
import org.joffload.loader.headers.HeaderFiles;
import org.joffload.loader.headers.SearchOrder;
import org.joffload.loader.headers.SourceText;
import org.joffload.loader.support.Settings;
import org.joffload.spi.ImageContent;
import org.joffload.spi.ImageFormat;
import org.joffload.spi.Source;

/** Makes a {@link Source} of the user's text, with its macros and the way to its headers. */
final class SourceAssembler {
    private final Candidate.Text main;
    private final ImageContent content;
    private final Settings settings;
    private final CompilerOptions options;

    SourceAssembler(Candidate.Text main, Settings settings) {
        this.main = main;
        this.settings = settings;
        content = main.content();
        options = CompilerOptions.of(content.options());
    }

    /** Lets a compiler that finds headers search the folders of a source that a front end has written. */
    static Source withItsFolders(Source source) {
        if (source.includePaths().isEmpty()) {
            return source;
        }
        SearchOrder search = SearchOrder.of(source.headers(), source.includePaths());
        return source.withIncludes(search.includes(new HeaderFiles().newLookups()));
    }

    Assembled assemble(HeaderFiles files, boolean compilerFindsHeaders) {
        Assembled whole = assembleAlone(files, compilerFindsHeaders);
        for (Candidate.Text unit : main.linked()) {
            whole = whole.linkedWith(new SourceAssembler(unit, settings).assembleAlone(files, compilerFindsHeaders));
        }
        return whole;
    }

    private Assembled assembleAlone(HeaderFiles files, boolean compilerFindsHeaders) {
        if (main.format().equals(ImageFormat.OPENCL_SOURCE)) {
            options.refuseQuotedMacros();
        }
        SearchOrder search = SearchOrder.of(content, folders(), systemFolders(), files);
        String text = SourceText.named("<options>", preamble()) + SourceText.named(content.name(), main.text());
        if (compilerFindsHeaders) {
            return new Assembled(source(text, Map.of(), search.foldersOfToolkitLibraries()), List.of(search), true);
        }
        GatheredHeaders gathered = new GatheredHeaders(content.name(), text, search, files.newLookups());
        return new Assembled(
                source(gathered.mainText(), gathered.headers(), gathered.foldersForCompiler()),
                List.of(),
                gathered.isComplete());
    }

    private Source source(String text, Map<String, String> headers, List<Path> folders) {
        return new Source(content.name(), main.format(), text, headers, folders, options.others());
    }

    private List<String> folders() {
        List<String> folders = new ArrayList<>(content.includePaths());
        folders.addAll(options.folders());
        folders.addAll(options.laterFolders());
        return folders;
    }

    private List<String> systemFolders() {
        boolean isOpenCl = main.format().equals(ImageFormat.OPENCL_SOURCE);
        List<String> folders = new ArrayList<>(settings.headerFolders(!isOpenCl));
        folders.addAll(options.systemFolders());
        if (isOpenCl) {
            // Drivers look there unasked, and the cache would not know.
            folders.add("");
        }
        return folders;
    }

    private String preamble() {
        StringBuilder lines = new StringBuilder();
        options.macros().forEach(directive -> lines.append(directive + "\n"));
        content.defines().forEach((name, value) -> lines.append("#define " + name + " " + value + "\n"));
        options.forcedHeaders().forEach(name -> lines.append("#include \"" + forced(name) + "\"\n"));
        return lines.toString();
    }

    /** A header that an option names is looked for in the working folder, before the source's own. */
    private String forced(String name) {
        File file = new File(name);
        return file.isFile() && !content.headers().containsKey(name) ? file.getAbsolutePath() : name;
    }
}
