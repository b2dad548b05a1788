package org.joffload.plugin.common.compile;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

final class NvidiaOptionsTest {
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "-O2 -G --use_fast_math -arch sm_90 --ftz=true -gencode arch=compute_90,code=sm_90 -DA=1 | -O2 -DA=1",
                "--fmad=false -fmad=true | -ffp-contract=off",
                "-std=c++11 --std c++20 | -std=c++20"
            })
    void optionsAreDroppedOrTranslated(String given, String forHost) {
        assertThat(String.join(" ", NvidiaOptions.forOtherCompilers(List.of(given.split(" ", -1)))))
                .isEqualTo(forHost);
    }

    @Test
    void aValueStaysWithItsOptionHoweverItIsWritten() {
        assertThat(NvidiaOptions.forNvrtc(List.of("-Xptxas", "-O3", "-Xptxas -v", "-std", "c++11", "-fmad=false")))
                .containsExactly("-Xptxas=-O3", "-Xptxas=-v", "-fmad=false");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> NvidiaOptions.forNvrtc(List.of("-Xptxas")))
                .withMessage("the compiler option -Xptxas needs a value");
    }

    @Test
    void nvrtcKeepsAllButTheArchitectureAndWhatOnlyNvccTakes() {
        assertThat(NvidiaOptions.forNvrtc(List.of(
                        "-O3",
                        "-arch",
                        "sm_90",
                        "--use_fast_math",
                        "-gencode=arch=compute_90,code=sm_90",
                        "-DA=1",
                        "--expt-relaxed-constexpr")))
                .containsExactly("--use_fast_math", "-DA=1");
    }
}
