package org.joffload.loader;

import java.util.List;
import java.util.function.Predicate;
import org.joffload.DeviceInfo;

/**
 * A parsed list of device preferences.
 *
 * @param description how messages show it, such as {@code OFFLOAD_DEVICE=opencl:1}
 * @param steps where to look, in order
 * @param missingBackends documented back ends that it names and that are not installed
 */
record Selector(String description, List<Step> steps, List<String> missingBackends) {
    /** The devices of one back end that pass a test. The back end is opened only when the step is reached. */
    record Step(Backend backend, Predicate<DeviceInfo> test) {}
}
