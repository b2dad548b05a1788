package org.joffload.plugin.opencl;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

final class PatienceTest {
    private static final long POLL_NANOS = Patience.BRIEF_NANOS / 10;
    private static final int STATUS = -5;

    private long now;
    private int polls;
    private long nanosPerPoll = POLL_NANOS;
    private final Patience patience = new Patience(() -> now);

    @Test
    void briefWorkIsPolledForUntilItEnds() {
        assertThat(pollsFor(3 * POLL_NANOS)).isEqualTo(3);
        assertThat(pollsFor(POLL_NANOS)).isEqualTo(1);
    }

    @Test
    void longWorkEndsThePollingUntilAWaitIsBriefAgain() {
        assertThat(pollsFor(100 * POLL_NANOS)).isEqualTo(10);
        assertThat(pollsFor(100 * POLL_NANOS)).isZero();
        assertThat(pollsFor(2 * POLL_NANOS)).isZero();
        assertThat(pollsFor(2 * POLL_NANOS)).isEqualTo(2);
    }

    @Test
    void manyCommandsAreSleptFor() {
        assertThat(pollsFor(POLL_NANOS, Patience.FEW_COMMANDS + 1)).isZero();
    }

    @ParameterizedTest
    @CsvSource({"1000000, 30000000", "5000000000, 200000000"})
    void aLostTimeSlicePausesThePolling(long lostNanos, long pauseNanos) {
        nanosPerPoll = lostNanos;
        assertThat(pollsFor(2 * POLL_NANOS)).isEqualTo(1);
        nanosPerPoll = POLL_NANOS;
        long endOfPause = now + pauseNanos;

        assertThat(pollsFor(POLL_NANOS)).isZero();
        now = endOfPause - POLL_NANOS;
        assertThat(pollsFor(POLL_NANOS)).isZero();
        assertThat(pollsFor(POLL_NANOS)).isEqualTo(1);
    }

    private int pollsFor(long workNanos) {
        return pollsFor(workNanos, 1);
    }

    private int pollsFor(long workNanos, int commands) {
        long end = now + workNanos;
        polls = 0;
        int status = patience.await(
                commands,
                () -> {
                    polls++;
                    boolean hasEnded = now + POLL_NANOS >= end;
                    now += nanosPerPoll;
                    return hasEnded;
                },
                () -> {
                    now = Math.max(now, end);
                    return STATUS;
                });
        assertThat(status).isEqualTo(STATUS);
        return polls;
    }
}
