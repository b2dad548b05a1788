package org.joffload.tests.gpu;

import java.util.Map;
import org.joffload.Device;
import org.joffload.OffloadRuntime;
import org.joffload.tests.support.DeviceTest;
import org.joffload.tests.support.Simulator;
import org.junit.jupiter.api.BeforeEach;

/** A test of the simulated driver that the current target names. It has two unequal devices. */
public abstract class GpuTest extends DeviceTest {
    protected Simulator simulator;

    @BeforeEach
    final void findSimulator() {
        simulator = target.simulator().orElseThrow();
        var _ = simulator.takeNotes();
    }

    protected final Device second() {
        return runtime.device(target.backend() + ":1");
    }

    /** Picks what applies to this vendor. */
    protected final <T> T either(T cuda, T hip) {
        return target.isCuda() ? cuda : hip;
    }

    protected final OffloadRuntime openWithoutCompilers() {
        return open(Map.of("OFFLOAD_NVRTC", "none", "OFFLOAD_HIPRTC", "none", "OFFLOAD_CLANG", "none"));
    }
}
