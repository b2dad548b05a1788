package org.joffload.plugin.host;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

final class BacklogTest {
    @Test
    void theQueuesThreadGoesOnWhereAWaiterRanOutOfStack() {
        Backlog backlog = new Backlog();
        HostMarker end = new HostMarker(false, backlog);
        List<String> runners = new CopyOnWriteArrayList<>();
        backlog.addForHelper(() -> {
            runners.add(Thread.currentThread().getName());
            if (runners.size() == 1) {
                throw new StackOverflowError();
            }
            end.reach(null);
        });

        assertThatThrownBy(end::await).isInstanceOf(StackOverflowError.class);

        end.join();
        backlog.close();
        assertThat(runners).containsExactly(Thread.currentThread().getName(), "joffload-host-queue");
    }
}
