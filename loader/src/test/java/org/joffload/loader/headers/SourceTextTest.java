package org.joffload.loader.headers;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.Charset;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

final class SourceTextTest {
    private static final String CLEAN = "// é\nint a;\n\nint b;\n";

    @ParameterizedTest
    @ValueSource(
            strings = {
                "UTF-8",
                "ISO-8859-1",
                "UTF-16LE",
                "UTF-16BE",
                "UTF-16",
                "UTF-32LE",
                "UTF-32BE",
                "X-UTF-16LE-BOM",
                "X-UTF-32LE-BOM",
                "X-UTF-32BE-BOM"
            })
    void everyEncodingAndLineEndGivesTheCleanText(String encoding) {
        for (String end : List.of("\n", "\r\n", "\r", "\r\r\n")) {
            assertThat(SourceText.decode(CLEAN.replace("\n", end).getBytes(Charset.forName(encoding))))
                    .contains(CLEAN);
        }
    }

    @Test
    void marksAndTrailingControlCharactersGo() {
        assertThat(SourceText.decode("\uFEFFa\n\uFEFFb\n\u001A\0".getBytes(UTF_8)))
                .contains("a\nb\n");
        assertThat(SourceText.decode(new byte[] {(byte) 0xEF, (byte) 0xBB, (byte) 0xBF, (byte) 0xE9}))
                .contains("é");
        assertThat(SourceText.decode(new byte[0])).contains("");
        assertThat(SourceText.decode(new byte[] {(byte) 0xFF, (byte) 0xFE})).contains("");
        assertThat(SourceText.decode("整数".getBytes(Charset.forName("UTF-16")))).contains("整数");
    }

    @Test
    void aBinaryIsNotText() {
        assertThat(SourceText.decode(new byte[] {0x7F, 'E', 'L', 'F', 2, 1, 0, 0, 0, 0, 3, 3}))
                .isEmpty();
    }
}
