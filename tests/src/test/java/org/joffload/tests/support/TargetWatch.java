package org.joffload.tests.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.joffload.conformance.Conformance;
import org.joffload.tests.deferred.Violations;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Points each conformance test at the current target, and fails it if a checking device has a complaint. */
public final class TargetWatch implements BeforeEachCallback, AfterEachCallback {
    private final Map<String, String> properties = new HashMap<>();

    @Override
    public void beforeEach(ExtensionContext context) {
        if (!(context.getRequiredTestInstance() instanceof Conformance)) {
            return;
        }
        Target target = Target.current();
        target.settings()
                .forEach((name, value) ->
                        properties.put(name.toLowerCase(Locale.ROOT).replace('_', '.'), value));
        properties.put(Conformance.OTHER_DEVICES, "deferred:1,deferred:0,host," + target.backend());
        if (target == Target.OCLGRIND) {
            properties.put(Conformance.ROUNDS, "3");
            NativeErrors.capture();
        }
        properties.forEach(System::setProperty);
    }

    @Override
    public void afterEach(ExtensionContext context) throws IOException {
        if (properties.isEmpty()) {
            return;
        }
        properties.keySet().forEach(System::clearProperty);
        properties.clear();
        if (context.getRequiredTestMethod().getName().startsWith("aCompileError")) {
            NativeErrors.expectBuildFailure();
        }
        assertThat(Violations.take()).as("what the deferred plugin saw").isEmpty();
        assertThat(NativeErrors.take()).as("what Oclgrind reported").isEmpty();
        Target.current().simulator().ifPresent(Simulator::assertClean);
    }
}
