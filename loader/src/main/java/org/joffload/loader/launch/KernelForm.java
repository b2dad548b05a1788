package org.joffload.loader.launch;

import static java.util.Objects.requireNonNull;

import java.util.Optional;
import org.joffload.Extent;
import org.joffload.loader.faults.Effect;
import org.joffload.loader.queue.DeviceContext;
import org.joffload.spi.KernelInfo;
import org.joffload.spi.KernelLimits;
import org.joffload.spi.LaunchShape;
import org.joffload.spi.PluginKernel;
import org.joffload.spi.TranslatedKernel;

/**
 * The code that runs a launch: the general kernel, or one of its variants.
 *
 * @param variant what the log calls the variant; empty for the general kernel
 */
record KernelForm(
        String variant, KernelInfo info, PluginKernel plugin, KernelLimits limits, Effect.KernelTraits traits) {
    /** Returns a variant of this general kernel. It touches the same memory, and faults in places of its own. */
    KernelForm withCode(String description, VariantSource.Code code, DeviceContext device) {
        Effect.KernelTraits own = new Effect.KernelTraits(
                traits.name(),
                traits.writes(),
                traits.globals(),
                FaultReport.of(traits.name(), code.info(), device.id()),
                traits.needsOwnBatch());
        return new KernelForm(
                description, code.info(), code.plugin(), code.plugin().limits(), own);
    }

    boolean canFault() {
        return traits.describer() != null;
    }

    /** Returns whether this variant can run a plan that was made for the general kernel. It may need more registers. */
    boolean takes(LaunchPlan plan, DeviceContext device) {
        Optional<Extent> block = requireNonNull(plan.shape()).block();
        return block.orElseThrow().volume() <= limits.maxBlockThreads()
                && plan.block().volume() <= translated().maxBlockThreads()
                && (limits.requiredBlock().isEmpty() || limits.requiredBlock().equals(block))
                && limits.staticSharedBytes() + sharedBytes()
                        <= device.info().limits().maxSharedBytes();
    }

    /** Returns the plan's shape, with this variant's shared memory. */
    LaunchShape shapeFor(LaunchPlan plan) {
        LaunchShape shape = requireNonNull(plan.shape());
        return shape.sharedBytes() == sharedBytes()
                ? shape
                : new LaunchShape(shape.dimensions(), shape.items(), shape.block(), sharedBytes());
    }

    private int sharedBytes() {
        return limits.takesSharedBytes() && !translated().blockPerThread()
                ? translated().sharedBytes()
                : 0;
    }

    private TranslatedKernel translated() {
        return info.translated().orElseThrow();
    }
}
