package org.joffload.tests.support;

import org.joffload.conformance.Conformance;

/** A test of one target, with the conformance suite's helpers. {@link TargetWatch} sets it up. */
public abstract class DeviceTest extends Conformance {
    protected final Target target = Target.current();
}
