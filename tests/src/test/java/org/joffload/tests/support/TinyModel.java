package org.joffload.tests.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.joffload.Device;
import org.joffload.examples.transformer.Dimensions;
import org.joffload.examples.transformer.Model;
import org.joffload.examples.transformer.PlainTransformer;
import org.joffload.examples.transformer.Transformer;

/** The transformer example at a size that the simulator runs quickly. */
public final class TinyModel {
    // The vocabulary is larger than a block, and its rows do not fill the last one.
    private static final Dimensions SIZE = new Dimensions(64, 96, 4, 2, 203, 16);

    private TinyModel() {}

    public static void assertGeneratesPlainJavasTokens(Device device) throws IOException {
        Path path = Files.createTempFile("tiny", ".q8");
        try (Arena arena = Arena.ofShared()) {
            Model.writeRandom(path, SIZE, new SplittableRandom(1));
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
        } finally {
            Files.delete(path);
        }
    }
}
