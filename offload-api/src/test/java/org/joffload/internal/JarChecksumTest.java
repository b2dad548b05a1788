package org.joffload.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.OptionalLong;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class JarChecksumTest {
    @TempDir
    Path folder;

    @Test
    void itFollowsTheHeadersOfOneFolderAndNothingElse() throws IOException {
        OptionalLong first = of(Map.of("p/a.h", "1", "p/q/b.h", "2"));

        assertThat(first).isPresent().isEqualTo(of(Map.of("p/a.h", "1", "p/q/b.h", "2", "p/A.class", "", "r/c.h", "")));
        assertThat(of(Map.of("p/a.h", "1", "p/q/b.h", "3"))).isNotEqualTo(first);
        assertThat(of(Map.of("p/a.h", "2", "p/q/b.h", "1"))).isNotEqualTo(first);
        assertThat(of(Map.of("r/a.h", "1"))).isEmpty();
    }

    private OptionalLong of(Map<String, String> files) throws IOException {
        Path jar = Files.createTempFile(folder, "", ".jar");
        try (ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(jar))) {
            for (Map.Entry<String, String> file : files.entrySet()) {
                out.putNextEntry(new ZipEntry(file.getKey()));
                out.write(file.getValue().getBytes(UTF_8));
            }
        }
        try (ZipFile opened = new ZipFile(jar.toFile())) {
            return JarChecksum.of(opened, "p/", ".h");
        }
    }
}
