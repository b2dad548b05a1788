package org.joffload.loader.program;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.joffload.Extent;
import org.joffload.loader.image.Candidate;
import org.joffload.loader.launch.LoadedKernel;
import org.joffload.loader.queue.DeviceContext;
import org.joffload.spi.Dialect;
import org.joffload.spi.KernelInfo;
import org.joffload.spi.KernelLimits;
import org.joffload.spi.TranslatedKernel;

/** Finds what a device lacks for the kernels of a loaded program, whatever their grids and arguments will be. */
public final class Shortfalls {
    private Shortfalls() {}

    public static Optional<String> firstIn(LoadedProgram program, Candidate candidate) {
        Optional<String> untranslated = candidate instanceof Candidate.Foreign foreign
                ? inTranslation(foreign, program.kernels(), program.device())
                : Optional.empty();
        return untranslated.or(() -> program.kernels().stream()
                .flatMap(kernel -> atLaunch(program, kernel).map(reason -> about(kernel.name(), reason)).stream())
                .findFirst());
    }

    /** Returns the kernels that the program would throw for if they were asked for, each with a sentence about it. */
    public static Map<String, String> refusedIn(LoadedProgram program) {
        Map<String, String> refused = new LinkedHashMap<>();
        program.names().refusedKernels().forEach((name, reason) -> refused.put(name, about(name, reason)));
        for (KernelInfo kernel : program.kernels()) {
            // Overloads of a Java method share their name.
            List<String> parameters = kernel.declarations();
            refusalOf(kernel)
                    .or(() -> failureToResolve(program, kernel))
                    .ifPresent(reason -> refused.put(kernel.name() + parameters, about(kernel.name(), reason)));
        }
        return refused;
    }

    private static Optional<String> failureToResolve(LoadedProgram program, KernelInfo kernel) {
        try {
            var _ = program.resolve(kernel);
            return Optional.empty();
        } catch (RuntimeException e) {
            return Optional.of(String.valueOf(e.getMessage()));
        }
    }

    /** A refusal is the device's doing only if a device that lacks nothing would get the kernel. */
    private static Optional<String> inTranslation(
            Candidate.Foreign foreign, List<KernelInfo> kernels, DeviceContext device) {
        if (kernels.stream().allMatch(kernel -> refusalOf(kernel).isEmpty())) {
            return Optional.empty();
        }
        Dialect own = device.plugin().dialect();
        Dialect lackingNothing = new Dialect(own.language(), own.blockPerThread(), Set.of(), Long.MAX_VALUE);
        List<KernelInfo> atBest =
                foreign.frontend().translate(foreign.content(), lackingNothing).kernels();
        for (int index = 0; index < Math.min(kernels.size(), atBest.size()); index++) {
            Optional<String> refusal = refusalOf(kernels.get(index));
            if (refusal.isPresent() && refusalOf(atBest.get(index)).isEmpty()) {
                return Optional.of(about(kernels.get(index).name(), refusal.get()));
            }
        }
        return Optional.empty();
    }

    private static Optional<String> atLaunch(LoadedProgram program, KernelInfo info) {
        try {
            LoadedKernel kernel = program.resolve(info);
            return overLimits(kernel).or(kernel.plugin()::shortfall);
        } catch (RuntimeException _) {
            // An error is no reason to move the work. It is thrown again if the kernel is asked for.
            return Optional.empty();
        }
    }

    public static Optional<String> overLimits(LoadedKernel kernel) {
        KernelLimits limits = kernel.limits();
        long sharedBytes = limits.staticSharedBytes();
        if (limits.takesSharedBytes()) {
            sharedBytes += kernel.info()
                    .translated()
                    .map(TranslatedKernel::sharedBytes)
                    .orElse(0);
        }
        long maxSharedBytes = kernel.device().info().limits().maxSharedBytes();
        if (sharedBytes > maxSharedBytes) {
            return Optional.of(
                    "it takes " + sharedBytes + " bytes of shared memory, and the limit is " + maxSharedBytes);
        }
        return limits.requiredBlock()
                .map(Extent::volume)
                .filter(threads -> threads > limits.maxBlockThreads())
                .map(threads ->
                        "it requires a block of " + threads + " threads, and the limit is " + limits.maxBlockThreads());
    }

    private static Optional<String> refusalOf(KernelInfo kernel) {
        return kernel.translated().flatMap(TranslatedKernel::refusal);
    }

    private static String about(String kernel, String reason) {
        return "kernel " + kernel + ": " + reason.replaceAll("\\n\\s*", " ");
    }
}
