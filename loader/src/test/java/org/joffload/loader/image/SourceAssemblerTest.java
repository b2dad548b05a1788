package org.joffload.loader.image;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.UnaryOperator;
import org.joffload.KernelImage;
import org.joffload.spi.ImageFormat;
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

    private Source assemble(String text, UnaryOperator<KernelImage> setUp) throws IOException {
        KernelImage image = setUp.apply(KernelImage.file(Files.writeString(folder.resolve("main.cu"), text)));
        return SourceAssembler.assemble(image.content(), ImageFormat.CUDA_SOURCE, text)
                .source();
    }
}
