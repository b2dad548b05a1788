package org.joffload.tests.images;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.joffload.KernelImage;
import org.joffload.loader.image.Candidate;
import org.joffload.loader.image.Ranking;
import org.joffload.spi.CompileTarget;
import org.joffload.spi.Fit;
import org.joffload.spi.Image;
import org.joffload.spi.ImageFormat;
import org.joffload.spi.ImageInfo;
import org.joffload.tests.support.Offline;
import org.joffload.tests.support.Tools;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which of some images each kind of GPU takes. The last column is the best first; the others must be refused. */
final class RankingTest {
    private static final Map<String, String> FORMATS = Map.of("sm", "cubin", "ptx", "PTX", "gfx", "AMDGPU code object");

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "sm_90 | ptx_75 sm_80 sm_90 ptx_90a ptx_90 sm_90a sm_100 | sm_90a sm_90 ptx_90a ptx_90 ptx_75",
                "sm_89 | sm_80 sm_86 sm_90 sm_75 ptx_89 ptx_90 | sm_86 sm_80 ptx_89",
                "sm_103 | sm_100a sm_100f sm_100 ptx_100a ptx_100f ptx_90a ptx_90 sm_103a | sm_103a sm_100f sm_100 ptx_100f ptx_90",
                "sm_120 | sm_100f ptx_100f ptx_100 sm_121 ptx_121 | ptx_100",
                "sm_157 | sm_150 sm_157a sm_120 ptx_120 ptx_120f ptx_150f | sm_157a sm_150 ptx_150f ptx_120",
                "gfx90a:sramecc+:xnack- | gfx90a gfx90a:xnack+ gfx90a:xnack- gfx90a:sramecc- gfx9-generic gfx908 gfx90a:sramecc+:xnack- | gfx90a:sramecc+:xnack- gfx90a:xnack- gfx90a",
                "gfx906:sramecc-:xnack+ | gfx9-generic:xnack+ gfx9-generic:xnack- gfx9-4-generic gfx906 | gfx906 gfx9-generic:xnack+",
                "gfx942:sramecc+:xnack- | gfx9-generic gfx9-4-generic gfx950 | gfx9-4-generic",
                "gfx1030 | gfx10-1-generic gfx10-3-generic gfx1031 gfx1030:xnack- gfx11-generic | gfx10-3-generic",
                "gfx1159 | gfx11-generic gfx12-generic gfx1159 gfx1151 | gfx1159 gfx11-generic",
                "gfx1300 | gfx13-generic gfx12-generic | gfx13-generic"
            })
    void imagesAreRankedByTheVendorsRules(String device, String offered, String taken) {
        List<Candidate> left = new ArrayList<>(
                Stream.of(offered.split(" ", -1)).map(RankingTest::candidate).toList());
        List<String> order = new ArrayList<>();
        try (CompileTarget target = Offline.target(device)) {
            for (Ranking ranking = Ranking.of(left, device, target);
                    ranking.best().isPresent();
                    ranking = Ranking.of(left, device, target)) {
                order.add(ranking.best().get().name());
                left.remove(ranking.best().get());
            }

            assertThat(String.join(" ", order)).isEqualTo(taken);
            assertThat(Ranking.of(left, device, target).refusals()).hasSameSizeAs(left);
        }
    }

    @Test
    void aCubinOfAnUnknownAbiIsLeftToTheDriver() {
        byte[] cubin = Tools.bytes("sm_90.cubin");
        cubin[8] = 9;
        ImageInfo image = Offline.inspect(KernelImage.bytes(cubin)).getFirst();

        try (CompileTarget target = Offline.target("sm_130")) {
            assertThat(target.fit(image)).isEqualTo(new Fit.Accepted(Fit.Level.UNKNOWN, 0));
        }
        assertThat(image.kernels()).hasSize(5);
    }

    @Test
    void ptxThatCallsWhatItDoesNotDefineComesLast() {
        ImageInfo ptx = Offline.inspect(Tools.image("unlinked.ptx")).getFirst();

        try (CompileTarget target = Offline.target("sm_90")) {
            assertThat(((Fit.Accepted) target.fit(ptx)).level()).isEqualTo(Fit.Level.UNKNOWN);
        }
        assertThat(ptx.needs()).containsEntry("undefined", "elsewhere");
    }

    private static Candidate candidate(String name) {
        ImageFormat format = new ImageFormat(FORMATS.get(name.replaceFirst("[_\\d].*", "")));
        ImageInfo info = new ImageInfo(format, name.replace("ptx", "sm"), List.of(), List.of());
        return new Candidate.Binary(name, new Image(info, MemorySegment.ofArray(new byte[0])));
    }
}
