package org.joffload.tests.gpu;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import jcuda.driver.CUcontext;
import jcuda.driver.JCudaDriver;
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

    /** An earlier test may have left another context on this thread, which costs calls to put back. */
    protected final void makeCurrent(Device wanted) {
        if (target.isCuda()) {
            JCudaDriver.cuCtxSetCurrent(wanted.unwrap(CUcontext.class));
        } else {
            assertThat(simulator.driver("hipSetDevice", wanted.unwrap(Integer.class)))
                    .isZero();
        }
    }

    /** While work is long, no query finds it done. */
    protected final void setLongWork(boolean isLong) {
        assertThat(simulator.driver("simSetLongWork", isLong ? 1 : 0)).isZero();
    }

    protected final OffloadRuntime openWithoutCompilers() {
        return open(Map.of("OFFLOAD_NVRTC", "none", "OFFLOAD_HIPRTC", "none", "OFFLOAD_CLANG", "none"));
    }
}
