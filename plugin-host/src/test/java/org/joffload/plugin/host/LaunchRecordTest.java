package org.joffload.plugin.host;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

final class LaunchRecordTest {
    @ParameterizedTest
    @CsvSource({
        "4, 2, false, 1",
        "4, 2, true, 2",
        "64, 2, true, 2",
        "6400, 2, true, 100",
        "3, 3, true, 1",
        "2, 8, true, 1"
    })
    void aClaimLeavesBlocksForTheOtherThreads(long blocks, int threads, boolean looksBrief, long expected) {
        assertThat(LaunchRecord.blocksPerClaim(blocks, threads, looksBrief)).isEqualTo(expected);
    }
}
