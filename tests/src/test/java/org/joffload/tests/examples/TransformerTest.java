package org.joffload.tests.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.joffload.examples.transformer.Dimensions;
import org.joffload.examples.transformer.Model;
import org.joffload.examples.transformer.PlainTransformer;
import org.joffload.examples.transformer.Transformer;
import org.joffload.tests.support.DeviceTest;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The transformer example, at a size that the simulator runs quickly. A GPU takes the other form of its product. */
final class TransformerTest extends DeviceTest {
    // The vocabulary is larger than a block, and its rows do not fill the last one.
    private static final Dimensions SIZE = new Dimensions(64, 96, 4, 2, 203, 16);

    private Path path;

    @BeforeEach
    void writeModel(@TempDir Path folder) throws IOException {
        path = Files.createFile(folder.resolve("tiny.q8"));
        Model.writeRandom(path, SIZE, new SplittableRandom(1));
    }

    @Test
    void itsTokensArePlainJavasAndAnotherTokenIsNoticed() throws IOException {
        try (Arena arena = Arena.ofShared()) {
            Model model = Model.map(path, arena);
            int[] prompt = {202, 0, 7};

            int[] text = Transformer.generate(device, model, prompt, SIZE.context());

            assertThat(text).startsWith(prompt).hasSize(SIZE.context());
            assertThat(IntStream.of(text).distinct()).hasSizeGreaterThan(10);
            assertThat(PlainTransformer.firstMistake(model, text, prompt.length))
                    .isEmpty();
            text[9] = (text[9] + 1) % SIZE.vocabulary();
            assertThat(PlainTransformer.firstMistake(model, text, prompt.length))
                    .hasValue(9);
        }
    }

    @Test
    void aFileThatIsCutShortOrIsNoModelIsRefused() throws IOException {
        Files.write(path, Arrays.copyOf(Files.readAllBytes(path), 100));
        assertThatIOException().isThrownBy(this::map).withMessageContaining("has 100 bytes, and its header needs");

        Files.write(path, new byte[100]);
        assertThatIOException().isThrownBy(this::map).withMessageContaining("does not start with a model's header");
    }

    private void map() throws IOException {
        try (Arena arena = Arena.ofShared()) {
            var _ = Model.map(path, arena);
        }
    }
}
