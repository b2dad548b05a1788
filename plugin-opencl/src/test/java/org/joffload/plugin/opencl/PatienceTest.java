package org.joffload.plugin.opencl;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

final class PatienceTest {
    private static final long POLL_NANOS = Patience.BRIEF_NANOS / 10;
    private static final int STATUS = -5;

    private long now;
    private int polls;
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
                    now += POLL_NANOS;
                    return now >= end;
                },
                () -> {
                    now = end;
                    return STATUS;
                });
        assertThat(status).isEqualTo(STATUS);
        return polls;
    }
}
