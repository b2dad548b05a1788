package org.joffload.spi;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * The record of a binary. It is read once; ranking, launches, messages and teardown never go back to the bytes.
 *
 * @param format the binary's format
 * @param target what it was built for, in its back end's words; empty if it does not say
 * @param needs what else a device must have, in its back end's words, such as a version of PTX
 * @param obstacle why no device can run it, for the user
 * @param kernels its entry points
 * @param globals its variables
 * @param absentKernels the kernels of its source that it does not have, such as templates, each with the reason.
 *     A template's starts with {@link #TEMPLATE}
 */
public record ImageInfo(
        ImageFormat format,
        String target,
        Map<String, String> needs,
        Optional<String> obstacle,
        List<KernelInfo> kernels,
        List<GlobalInfo> globals,
        Map<String, String> absentKernels) {
    /** How the reason for a template's absence starts. Stored files have it, so it never changes. */
    public static final String TEMPLATE = "it is a template";

    /** Copies the collections. */
    public ImageInfo {
        needs = Collections.unmodifiableMap(new TreeMap<>(needs));
        kernels = List.copyOf(kernels);
        globals = List.copyOf(globals);
        absentKernels = Collections.unmodifiableMap(new TreeMap<>(absentKernels));
    }

    /** Describes a binary that has all the kernels of its source. */
    public ImageInfo(
            ImageFormat format,
            String target,
            Map<String, String> needs,
            Optional<String> obstacle,
            List<KernelInfo> kernels,
            List<GlobalInfo> globals) {
        this(format, target, needs, obstacle, kernels, globals, Map.of());
    }

    /** Describes a binary that needs nothing but its target. */
    public ImageInfo(ImageFormat format, String target, List<KernelInfo> kernels, List<GlobalInfo> globals) {
        this(format, target, Map.of(), Optional.empty(), kernels, globals);
    }

    /** Describes source, of which only the language is known. */
    public static ImageInfo ofSource(ImageFormat language) {
        return new ImageInfo(language, "", List.of(), List.of());
    }

    /** Describes something that no device can run. */
    public static ImageInfo unusable(ImageFormat format, String target, String obstacle) {
        return new ImageInfo(format, target, Map.of(), Optional.of(obstacle), List.of(), List.of());
    }

    /** Returns whether a kernel is absent for being a template, and not for what it uses. */
    public boolean isTemplate(String absentKernel) {
        return absentKernels.getOrDefault(absentKernel, "").startsWith(TEMPLATE);
    }

    /** Returns its variables without {@link GlobalInfo#STATICS}. */
    public List<GlobalInfo> usersGlobals() {
        return globals.stream()
                .filter(global -> !global.name().equals(GlobalInfo.STATICS))
                .toList();
    }

    /** Returns this record with another target. */
    public ImageInfo withTarget(String otherTarget) {
        return new ImageInfo(format, otherTarget, needs, obstacle, kernels, globals, absentKernels);
    }

    /** Returns this record with other kernels and variables. */
    public ImageInfo with(List<KernelInfo> otherKernels, List<GlobalInfo> otherGlobals) {
        return new ImageInfo(format, target, needs, obstacle, otherKernels, otherGlobals, absentKernels);
    }

    /** Returns this record with other needs. */
    public ImageInfo withNeeds(Map<String, String> otherNeeds) {
        return new ImageInfo(format, target, otherNeeds, obstacle, kernels, globals, absentKernels);
    }

    /** Returns this record with other absent kernels. */
    public ImageInfo withAbsentKernels(Map<String, String> absent) {
        return new ImageInfo(format, target, needs, obstacle, kernels, globals, absent);
    }
}
