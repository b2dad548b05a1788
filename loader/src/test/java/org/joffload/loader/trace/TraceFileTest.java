package org.joffload.loader.trace;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class TraceFileTest {
    @TempDir
    Path folder;

    @Test
    void atItsLimitItStopsAndStaysWhole() {
        Path path = folder.resolve("trace.json");
        TraceFile file = new TraceFile(path, 25);

        file.open();
        for (int event = 1; event < 9; event++) {
            file.add(("{" + event + "}").getBytes(UTF_8));
        }
        file.close();

        assertThat(path).content().endsWith("[\n{1},\n{2}\n]}\n");
    }

    @Test
    void anOlderTraceIsReplacedOnlyByAnEvent() throws IOException {
        Path path = Files.writeString(folder.resolve("trace.json"), "an older trace, which is longer than the new one");
        TraceFile file = new TraceFile(path, TraceFile.MAX_BYTES);

        file.open();
        file.close();
        assertThat(path).content().startsWith("an older trace");

        file.open();
        file.add("{}".getBytes(UTF_8));
        file.close();
        assertThat(path).hasContent("{\"traceEvents\":[\n{}\n]}\n");
    }

    @Test
    void anInterruptedThreadCanWrite() {
        Path path = folder.resolve("trace.json");
        TraceFile file = new TraceFile(path, TraceFile.MAX_BYTES);

        Thread.currentThread().interrupt();
        file.open();
        file.add("{}".getBytes(UTF_8));
        file.close();

        assertThat(Thread.interrupted()).isTrue();
        assertThat(path).content().endsWith("[\n{}\n]}\n");
    }
}
