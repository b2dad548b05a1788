package org.joffload.loader.launch;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.joffload.Extent;
import org.joffload.Grid;
import org.joffload.loader.memory.Span;
import org.joffload.loader.values.ArgumentMismatch;
import org.joffload.spi.KernelInfo;
import org.joffload.spi.LaunchFormulas.Quantity;
import org.joffload.spi.LaunchShape;
import org.joffload.spi.ParameterInfo;
import org.joffload.spi.Scalar;
import org.junit.jupiter.api.Test;

final class LaunchFactsTest {
    private static final LaunchShape BLOCKS =
            new LaunchShape(3, new Extent(8, 12, 14), Optional.of(new Extent(4, 3, 2)), 0);

    private final ParameterLayout layout = new ParameterLayout(new KernelInfo(
            "k",
            "k",
            Stream.of(Scalar.BOOL, Scalar.INT8, Scalar.INT16, Scalar.UINT16, Scalar.INT32, Scalar.INT64)
                    .map(type -> ParameterInfo.scalar(type.name(), type))
                    .toList()));
    private final byte[] values = layout.newValues();

    @Test
    void argumentsAreWidenedAsJavaDoes() throws ArgumentMismatch {
        List<Object> arguments = List.of(true, (byte) -2, (short) -3, '\ufffe', Integer.MIN_VALUE, -1L << 40);
        for (int index = 0; index < arguments.size(); index++) {
            layout.putNumber(values, index, arguments.get(index));
        }

        assertThat(all(Grid.of(1), Quantity.ARGUMENT, 6))
                .containsExactly(1, -2, -3, 0xfffe, Integer.MIN_VALUE, -1L << 40);
    }

    @Test
    void itemsAreRoundedUpOnlyToABlockThatTheUserNamed() {
        Grid grid = Grid.of(7, 11, 13);

        assertThat(all(grid, Quantity.ITEMS, 3)).containsExactly(7, 11, 13);
        assertThat(all(grid.block(4, 3, 2), Quantity.ITEMS, 3)).containsExactly(8, 12, 14);
        assertThat(all(grid, Quantity.BLOCK_SIZE, 3)).containsExactly(4, 3, 2);
    }

    private long[] all(Grid grid, Quantity quantity, int subjects) {
        LaunchFacts facts =
                new LaunchFacts(layout, new LaunchPlan(grid, 0, BLOCKS, BLOCKS), values, new Span[6], false);
        return IntStream.range(0, subjects)
                .mapToLong(subject -> facts.valueOf(quantity, subject))
                .toArray();
    }
}
