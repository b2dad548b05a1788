package org.joffload.loader.image;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.joffload.KernelImage;
import org.joffload.loader.headers.HeaderFiles;
import org.joffload.loader.support.Environments;
import org.joffload.loader.support.Settings;
import org.joffload.loader.trace.Tracer;
import org.joffload.spi.Source;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class SourceAssemblerTest {
    @TempDir
    Path folder;

    @Test
    void headersThatIncludeEachOtherAreGatheredOnce() throws IOException {
        Files.createDirectory(folder.resolve("sub"));
        Files.writeString(folder.resolve("a.h"), "#include \"sub/b.h\"");
        Files.writeString(folder.resolve("sub/b.h"), " /* up */ # include \"../a.h\" // and back");
        Source source = assemble("#include \"a.h\"\n#include <./a.h>\n#include <stdio.h>", image -> image);

        assertThat(source.headers()).hasSize(2);
        assertThat(source.text())
                .contains("#include \"joffload-header-0.h\"\n#include \"joffload-header-0.h\"\n#include <stdio.h>");
        assertThat(source.headers().get("joffload-header-1.h"))
                .contains("# include \"joffload-header-0.h\" // and back");
    }

    @Test
    void aGivenHeaderBeatsAFileAndAProgramBesideTheSourceIsNoStandardHeader() throws IOException {
        Files.writeString(folder.resolve("a.h"), "on disk");
        Files.writeString(folder.resolve("vector"), "a program");
        Source source = assemble("#include \"a.h\"\n#include <vector>", image -> image.header("a.h", "given"));
        assertThat(source.headers().values()).singleElement().asString().contains("given");
    }

    @Test
    void aHeadersNameNeverBecomesAPathOutsideTheCompilersFolder() throws IOException {
        Source source = assemble(
                "#include \"../x.h\"\n#include MACRO",
                image -> image.header("../x.h", "").header("/y.h", "").header("sub/z.h", ""));
        assertThat(source.headers()).containsOnlyKeys("joffload-header-0.h", "sub/z.h");
    }

    @Test
    void whatAMacroNamesIsGatheredAndDecodedLikeAnyHeader() throws IOException {
        Files.createDirectory(folder.resolve("in"));
        Files.writeString(folder.resolve("in/sum_f32.h"), "\uFEFFgröße\r\n", UTF_16LE);
        Files.writeString(folder.resolve("names.h"), """
                #define TEXT(x) # x // Not yet expanded.
                #define PATH(x) TEXT(x)
                #define FILE_OF(type) \\
                    sum_ ## type.h
                """);
        Assembled assembled =
                gather("#include \"names.h\"\n#include PATH(DIR/FILE_OF(f32))", image -> image.define("DIR", "in"));

        assertThat(assembled.isCacheable()).isTrue();
        assertThat(assembled.source().text()).contains("#include \"joffload-header-1.h\"");
        assertThat(assembled.source().headers().get("joffload-header-1.h")).contains("\ngröße\n");
    }

    @Test
    void eachDefinitionOfSuchAMacroCountsAndWhatCannotBeForeseenIsNotCached() throws IOException {
        String text = "#if A\n#define NAME \"a.h\"\n#else\n#define NAME <sub/b.h>\n#endif\n#include NAME";
        Assembled both = gather(text, image -> image.header("a.h", "one").header("sub/b.h", "two"));

        assertThat(both.isCacheable()).isTrue();
        assertThat(both.source().text()).contains("#include NAME");
        assertThat(both.source().headers()).containsKeys("a.h", "sub/b.h");
        assertThat(both.source().headers().get("sub/b.h")).startsWith("#include \"../joffload-header-");
        assertThat(gather("#include OF_THE_DRIVER", image -> image).isCacheable())
                .isFalse();
        assertThat(gather("#define A A A B\n#define B B A\n#include A", image -> image)
                        .isCacheable())
                .isFalse();
    }

    private Source assemble(String text, UnaryOperator<KernelImage> setUp) throws IOException {
        return gather(text, setUp).source();
    }

    private Assembled gather(String text, UnaryOperator<KernelImage> setUp) throws IOException {
        KernelImage image = setUp.apply(KernelImage.file(Files.writeString(folder.resolve("main.cl"), text)));
        Settings settings = Environments.settings(Map.of(), Map.of());
        Candidate main = new Images(List.of(), settings, Tracer.withoutProfile(settings.log()))
                .candidates(image)
                .getFirst();
        return new SourceAssembler((Candidate.Text) main, settings).assemble(new HeaderFiles(), false);
    }
}
