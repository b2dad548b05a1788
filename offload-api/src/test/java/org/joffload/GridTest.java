package org.joffload;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import org.junit.jupiter.api.Test;

final class GridTest {
    @Test
    void aBlockCanAddAxes() {
        Grid grid = Grid.of(10).sharedBytes(8).block(2, 3);
        assertThat(grid.dimensions()).isEqualTo(2);
        assertThat(grid.block()).contains(new Extent(2, 3, 1));
        assertThat(grid.sharedBytes()).isEqualTo(8);
    }

    @Test
    void impossibleSizesAreRefused() {
        assertThatIllegalArgumentException().isThrownBy(() -> Grid.of(1, -1)).withMessageContaining("negative");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Grid.of(1).block(0))
                .withMessageContaining("empty");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Grid.of(1).sharedBytes(-1))
                .withMessageContaining("negative");
    }
}
