package org.joffload.tests.variants;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.logging.Handler;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import org.joffload.Device;
import org.joffload.Grid;
import org.joffload.Kernel;
import org.joffload.tests.support.DeviceTest;
import org.joffload.tests.variants.ToyFrontend.Quirk;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** The base of the tests that run the {@link Probe}. It collects the log. */
abstract class WithProbe extends DeviceTest {
    static final int COUNT = 32;
    static final Grid GRID = Grid.of(COUNT).block(16);
    static final int[] GENERAL = Probe.mark(0);

    private static final Logger LOGGER = Logger.getLogger("org.joffload");

    final List<String> log = new CopyOnWriteArrayList<>();
    private final Handler handler = new Handler() {
        @Override
        public void publish(LogRecord record) {
            log.add(record.getMessage());
        }

        @Override
        public void flush() {}

        @Override
        public void close() {}
    };

    @BeforeEach
    final void listen() {
        ToyFrontend.reset();
        LOGGER.setUseParentHandlers(false);
        LOGGER.addHandler(handler);
    }

    @AfterEach
    final void stopListening() {
        LOGGER.removeHandler(handler);
        LOGGER.setUseParentHandlers(true);
    }

    static Kernel probe(Device on, Quirk... quirks) {
        return on.load(ToyFrontend.image(quirks)).kernel("probe");
    }

    /** Returns the mark of the variant that assumes all. */
    static int[] best(int blockWidth) {
        return Probe.mark(blockWidth, Probe.IN_RANGE, Probe.APART, Probe.ALIGNED, Probe.NO_OFFSET);
    }

    /** Runs the probe, and returns the mark of the code that ran. */
    static int[] run(Kernel probe, Grid grid, Object out, Object in, int shift) {
        int[] seen = {-1, -1};
        probe.run(grid, out, in, (byte) shift, seen);
        return seen;
    }

    static int[] run(Kernel probe, Grid grid) {
        int count = (int) grid.size().x();
        return run(probe, grid, new int[count], range(count), 0);
    }
}
