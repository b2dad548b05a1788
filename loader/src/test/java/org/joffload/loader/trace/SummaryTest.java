package org.joffload.loader.trace;

import static org.assertj.core.api.Assertions.assertThat;

import org.joffload.Grid;
import org.junit.jupiter.api.Test;

final class SummaryTest {
    @Test
    void theSlowestKernelComesFirstAndNamesStayOnTheirLine() {
        Summary summary = new Summary();

        summary.add(new Activity.Launch("quick\n\u001b[2J%s", Grid.of(1), "cuda:0", ""), 999);
        summary.add(new Activity.Launch("slow", Grid.of(1), "cuda:0", ""), 1_000_000_000);
        summary.add(new Activity.Launch("slow", Grid.of(2), "cuda:0", ""), 500_000_000);
        summary.addKernelsBytes("cuda:0", "slow", 3 << 20, 12);
        summary.add(new Activity.Copy(Activity.Copy.APPLICATION, "cuda:0", 5L << 30), 2500);

        assertThat(summary.format()).isEqualTo("""
                JOffload summary for cuda:0
                     Calls       Time       Mean   To device From device  Kernel
                         2     1.50 s  750.00 ms    3.00 MiB        12 B  slow
                         1     999 ns     999 ns         0 B         0 B  quick??[2J%s
                         1    2.50 us    2.50 us    5.00 GiB         0 B  (all copies)
                """);
    }
}
