package org.joffload.tests.cuda;

import java.io.IOException;
import org.joffload.tests.gpu.GpuTest;
import org.joffload.tests.support.TinyModel;
import org.junit.jupiter.api.Test;

/** On a GPU, the example uploads its weights and gives each row a warp. */
final class TransformerTest extends GpuTest {
    @Test
    void theExampleGeneratesPlainJavasTokens() throws IOException {
        TinyModel.assertGeneratesPlainJavasTokens(device);
    }
}
