package org.joffload;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.joffload.spi.ImageContent;
import org.joffload.spi.ImageFormat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class KernelImageTest {
    @Test
    void linkedSourcesKeepTheirOwnSettingsShareLaterOnesAndSurviveSerialization() throws Exception {
        KernelImage pair = KernelImage.cuda("b").link(KernelImage.cuda("c").define("OWN", 3));
        KernelImage linked = KernelImage.cuda("a").define("OWN", 1).link(pair).define("ALL", 2);
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(linked);
        }

        KernelImage copy =
                (KernelImage) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();

        assertThat(copy.content().units())
                .extracting(unit -> (char) unit.bytes().get(JAVA_BYTE, 0) + " " + unit.defines())
                .containsExactly("a {OWN=1, ALL=2}", "b {ALL=2}", "c {OWN=3, ALL=2}");
    }

    @Test
    void onlyCudaSourceIsLinked() {
        KernelImage cuda = KernelImage.cuda("");
        for (KernelImage other :
                List.of(KernelImage.openCl(""), KernelImage.java(String.class), KernelImage.bytes(new byte[1]))) {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> cuda.link(other))
                    .withMessageContaining("and " + other + " is");
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> other.link(cuda))
                    .withMessageContaining("only CUDA C++");
        }
    }

    @Test
    void anImageSurvivesSerialisation() throws Exception {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(KernelImage.cuda("// é")
                    .define("B", 2L)
                    .define("A", 0.5f)
                    .options("-O1")
                    .header("h.h", "text")
                    .includePath(Path.of("/usr/include")));
        }
        assertIsTheSample(new ByteArrayInputStream(bytes.toByteArray()));
    }

    /** Users store these, so the file is never written again. */
    @Test
    void anImageStoredInTheFirstFormatOpens() throws Exception {
        try (InputStream stored = getClass().getResourceAsStream("image-format-1.ser")) {
            assertIsTheSample(stored);
        }
    }

    @Test
    void anImageIsImmutable() {
        byte[] binary = {1};
        KernelImage image = KernelImage.bytes(binary);
        binary[0] = 2;
        assertThat(image.define("A", 1).content().defines()).hasSize(1);
        assertThat(image.content().defines()).isEmpty();
        assertThat(image.content().bytes().toArray(JAVA_BYTE)).containsExactly(1);
    }

    @Test
    void badInputNamesItsCause(@TempDir Path folder) {
        KernelImage image = KernelImage.cuda("");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> image.define("A B", 1))
                .withMessageContaining("not a macro name");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> image.define("A", "1\n2"))
                .withMessageContaining("one line");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> image.define("A", List.of()))
                .withMessageContaining("macro A");
        assertThatExceptionOfType(ImageException.class)
                .isThrownBy(() -> KernelImage.file(folder.resolve("k.cu")))
                .withMessageEndingWith("k.cu: no such file");
        assertThatExceptionOfType(ImageException.class)
                .isThrownBy(() -> KernelImage.file(folder))
                .withMessageEndingWith("it is a folder");
        assertThatExceptionOfType(ImageException.class)
                .isThrownBy(() -> KernelImage.resource(getClass(), "k.cu"))
                .withMessageContaining("/org/joffload/k.cu");
    }

    private static void assertIsTheSample(InputStream stored) throws Exception {
        ImageContent content = ((KernelImage) new ObjectInputStream(stored).readObject()).content();
        assertThat(content.language()).contains(ImageFormat.CUDA_SOURCE);
        assertThat(content.bytes().toArray(JAVA_BYTE)).asString(UTF_8).isEqualTo("// é");
        assertThat(content.defines()).containsExactly(Map.entry("B", "2L"), Map.entry("A", "0.5f"));
        assertThat(content.options()).containsExactly("-O1");
        assertThat(content.headers()).isEqualTo(Map.of("h.h", "text"));
        assertThat(content.includePaths()).containsExactly("/usr/include");
    }
}
