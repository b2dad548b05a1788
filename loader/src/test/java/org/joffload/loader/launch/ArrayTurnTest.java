package org.joffload.loader.launch;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

final class ArrayTurnTest {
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
        try (ArrayTurn first = turnFor(written, read)) {
            first.await();
            second = Thread.ofPlatform().start(() -> {
                try (ArrayTurn turn = turnFor(out, in)) {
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

    private static ArrayTurn turnFor(boolean[] out, boolean[] in) {
        ArrayTurn turn = new ArrayTurn();
        turn.add(out, true);
        turn.add(in, false);
        return turn;
    }
}
