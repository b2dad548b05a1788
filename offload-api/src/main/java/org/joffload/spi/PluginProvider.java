package org.joffload.spi;

import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.joffload.DeviceKind;

/** A back end, found through {@link java.util.ServiceLoader}. It is cheap to make and loads nothing native. */
public interface PluginProvider {
    /** Returns the lower-case names that select this back end. The first is used in device ids. */
    List<String> names();

    /**
     * Returns the kinds of device that this back end can have, each with its place in {@code auto}; lower comes first.
     * CUDA has 100, AMDGPU 200, OpenCL GPUs 300, the host 400, and other OpenCL devices 500.
     */
    Map<DeviceKind, Integer> autoRanks();

    /**
     * Reads a binary without a device, and returns the images in it that this back end knows. A format that it does not
     * know gives an empty list.
     *
     * @throws org.joffload.ImageException if the format is known and the bytes are damaged
     */
    default List<Image> inspect(MemorySegment bytes) {
        return List.of();
    }

    /**
     * Returns a target to compile for ahead of time, such as {@code sm_90}, or nothing if the name is not this back
     * end's. It needs no device.
     */
    default Optional<CompileTarget> target(String name, PluginSettings settings) {
        return Optional.empty();
    }

    /**
     * Opens the driver. Called at most once for each runtime, when a selector needs it.
     *
     * @throws org.joffload.NoDeviceException with a one-line reason, if the driver or its hardware is absent; anything
     *     else thrown marks the back end as broken
     */
    Plugin open(PluginSettings settings);
}
