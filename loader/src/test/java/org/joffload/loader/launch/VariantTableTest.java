package org.joffload.loader.launch;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.joffload.Extent;
import org.joffload.spi.KernelInfo;
import org.joffload.spi.Variant;
import org.junit.jupiter.api.Test;

final class VariantTableTest {
    private static final String GENERAL = "the general kernel";

    private final List<Variant> compiled = new ArrayList<>();
    private boolean fails;
    private final VariantSource source = new VariantSource() {
        @Override
        public Code resolve(KernelInfo built) {
            throw new AssertionError("none is built");
        }

        @Override
        public boolean canCompile() {
            return true;
        }

        @Override
        public Code compile(Variant variant) {
            compiled.add(variant);
            return null;
        }
    };
    private final VariantTable table = new VariantTable(List.of(), source, (variant, code) -> {
        var _ = code.get();
        return fails ? Optional.empty() : Optional.of(new KernelForm(variant.toString(), null, null, null, null));
    });

    @Test
    void eightHaveABlockFourHaveNoneAndThenTheBestThatFitsIsTaken() {
        for (int width = 1; width <= 8; width++) {
            assertThat(find(width, 0, 1)).isEqualTo("variant for blocks of " + width + " x 1 x 1, assuming 0-1");
        }
        assertThat(find(9)).isEqualTo(GENERAL);
        assertThat(find(9, 0, 1)).isEqualTo("variant for any block, assuming 0-1");
        assertThat(find(10, 0, 1)).isEqualTo("variant for any block, assuming 0-1");
        assertThat(find(9, 0)).isEqualTo("variant for any block, assuming 0");
        assertThat(find(9, 2, 4)).isEqualTo("variant for any block, assuming 2 4");
        assertThat(find(9, 0, 1, 2)).isEqualTo("variant for any block, assuming 0-2");

        assertThat(find(8, 0, 1)).isEqualTo("variant for blocks of 8 x 1 x 1, assuming 0-1");
        assertThat(find(8, 0, 1, 3)).isEqualTo("variant for blocks of 8 x 1 x 1, assuming 0-1");
        assertThat(find(9, 0, 1, 3)).isEqualTo("variant for any block, assuming 0-1");
        assertThat(find(8, 0, 1, 2, 3)).isEqualTo("variant for any block, assuming 0-2");
        assertThat(find(8, 0, 2)).isEqualTo("variant for any block, assuming 0");
        assertThat(find(8, 1, 2)).isEqualTo(GENERAL);
        assertThat(compiled).hasSize(12).doesNotHaveDuplicates();
    }

    @Test
    void failuresCountTowardsTheBound() {
        fails = true;

        for (int round = 0; round < 40; round++) {
            assertThat(find(1 + round % 20, round % 20)).isEqualTo(GENERAL);
        }

        assertThat(compiled).hasSize(12).doesNotHaveDuplicates();
    }

    @Test
    void aBlockIsTheSameOnlyAlongEveryAxis() {
        var _ = find(4);
        var _ = table.find(new Extent(4, 2, 1), new BitSet(), _ -> true);

        assertThat(compiled).hasSize(2).endsWith(new Variant(Optional.of(new Extent(4, 2, 1)), Set.of()));
    }

    private String find(int width, int... assumptions) {
        BitSet holding = new BitSet();
        IntStream.of(assumptions).forEach(holding::set);
        return table.find(new Extent(width, 1, 1), holding, _ -> true)
                .map(KernelForm::variant)
                .orElse(GENERAL);
    }
}
