package org.joffload.loader.launch;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Optional;
import org.joffload.spi.ParameterInfo;
import org.joffload.spi.Scalar;
import org.junit.jupiter.api.Test;

final class BooleanTurnTest {
    private static final List<ParameterInfo> OUT_AND_IN = List.of(
            ParameterInfo.pointer("boolean[] out", Optional.of(Scalar.BOOL), 1, false),
            ParameterInfo.pointer("boolean[] in", Optional.of(Scalar.BOOL), 1, true));

    private final boolean[] written = {true};
    private final boolean[] read = {true};

    @Test
    void aCallWaitsOnlyForOneThatItCouldRaceWith() throws InterruptedException {
        assertThat(waitsForAnother(new boolean[1], read)).isFalse();
        assertThat(waitsForAnother(new boolean[1], written)).isTrue();
        assertThat(waitsForAnother(read, new boolean[1])).isTrue();
        assertThat(waitsForAnother(written, new boolean[1])).isTrue();
    }

    private boolean waitsForAnother(boolean[] out, boolean[] in) throws InterruptedException {
        Thread second;
        Thread.State state;
        try (BooleanTurn first = new BooleanTurn(OUT_AND_IN, new Object[] {written, read})) {
            first.await();
            second = Thread.ofPlatform().start(() -> {
                try (BooleanTurn turn = new BooleanTurn(OUT_AND_IN, new Object[] {out, in})) {
                    turn.await();
                }
            });
            do {
                Thread.onSpinWait();
                state = second.getState();
            } while (state != Thread.State.WAITING && state != Thread.State.TERMINATED);
        }
        second.join();
        return state == Thread.State.WAITING;
    }
}
