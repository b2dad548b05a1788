package org.joffload.tests.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.Map;
import org.joffload.Device;
import org.joffload.Offload;
import org.joffload.OffloadRuntime;
import org.joffload.tests.deferred.Violations;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** Gives each test a runtime of its own on the current target, and fails it if a checking device has a complaint. */
public abstract class DeviceTest {
    protected final Target target = Target.current();
    protected OffloadRuntime runtime;
    protected Device device;

    @BeforeEach
    final void openRuntime() {
        runtime = open(Map.of());
        if (target == Target.OCLGRIND) {
            NativeErrors.capture();
        }
        device = runtime.device();
    }

    @AfterEach
    final void closeRuntime() throws IOException {
        if (runtime != null) {
            runtime.close();
        }
        assertThat(Violations.take()).as("what the deferred plugin saw").isEmpty();
        assertThat(NativeErrors.take()).as("what Oclgrind reported").isEmpty();
    }

    /** Opens another runtime on the same target. */
    protected final OffloadRuntime open(Map<String, String> more) {
        Map<String, String> settings = target.settings();
        settings.putAll(more);
        return Offload.open(settings);
    }
}
