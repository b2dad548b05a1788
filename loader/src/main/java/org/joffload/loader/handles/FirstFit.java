package org.joffload.loader.handles;

import static java.util.stream.Collectors.toSet;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.joffload.CompileException;
import org.joffload.DeviceKind;
import org.joffload.OffloadException;
import org.joffload.Program;
import org.joffload.loader.image.Candidate;
import org.joffload.loader.image.Ranking;
import org.joffload.loader.program.LoadedProgram;
import org.joffload.loader.program.Shortfalls;
import org.joffload.loader.support.Log;
import org.joffload.spi.KernelInfo;
import org.jspecify.annotations.Nullable;

/**
 * One search for a device that has all that a program's kernels need. A program lives on one device, so a single kernel
 * that the device cannot run is enough to go on to the next. Any other failure of the first choice ends the search.
 *
 * <p>Going on must never make things worse. So a later choice is left out if it fails in any way, or refuses a kernel
 * that the program would have had without it.
 *
 * <p>The caller is inside the runtime's gate.
 */
public final class FirstFit {
    private record Choice(ManagedDevice device, Candidate candidate) {}

    /** The first choice that loaded, with its kernels and those that it refuses. */
    private record Fallback(Choice choice, Set<String> kernels, Set<String> refused) {}

    /** A first choice that did not compile, for what its device lacks. */
    private record Unbuilt(String backend, CompileException failure) {}

    private static final Pattern ARCHITECTURE_MACRO = Pattern.compile("__CUDA_ARCH|__HIP_|__AMDGCN|__gfx|__GFX");

    private final List<Candidate> candidates;
    private final Log log;
    private final Set<String> refusals = new LinkedHashSet<>();
    private @Nullable Fallback fallback;
    private @Nullable Unbuilt unbuilt;

    public FirstFit(List<Candidate> candidates, Log log) {
        this.candidates = candidates;
        this.log = log;
    }

    /** Tries the candidates that the device takes, best first. */
    @SuppressWarnings("ReferenceEquality")
    public Optional<Program> tryOn(ManagedDevice device) {
        List<Candidate> untried = new ArrayList<>(candidates);
        while (true) {
            Optional<Candidate> best = bestOf(untried, device);
            if (best.isEmpty()) {
                return Optional.empty();
            }
            Optional<Program> program = tryToLoad(new Choice(device, best.get()));
            if (program.isPresent()) {
                return program;
            }
            untried.removeIf(candidate -> candidate == best.get() || isLoadedWith(candidate, best.get()));
        }
    }

    /**
     * With no device that has it all, the first that loaded the program runs the kernels that it can, and the others say
     * why they cannot.
     */
    public Optional<Program> settleForFirst() {
        if (fallback == null && unbuilt != null) {
            throw unbuilt.failure();
        }
        return Optional.ofNullable(fallback).map(Fallback::choice).map(first -> {
            log.info(
                    Log.Topic.LIFECYCLE,
                    () -> "no selected device has all that " + first.candidate().name() + " needs; taking "
                            + first.device().info().id());
            return first.device().load(first.candidate());
        });
    }

    /** Returns a line for each candidate that a device does not take at all. */
    public List<String> refusals() {
        return List.copyOf(refusals);
    }

    @SuppressWarnings("ReferenceEquality")
    private static boolean isLoadedWith(Candidate candidate, Candidate tried) {
        return candidate instanceof Candidate.Binary one
                && tried instanceof Candidate.Binary other
                && one.ofFile() == other.ofFile()
                && one.image().unit() != other.image().unit();
    }

    private boolean isAtFirstChoice() {
        return fallback == null && unbuilt == null;
    }

    private Optional<Candidate> bestOf(List<Candidate> untried, ManagedDevice device) {
        try {
            Ranking ranking = device.rank(untried);
            refusals.addAll(ranking.refusals());
            return ranking.best();
        } catch (OffloadException failure) {
            if (isAtFirstChoice()) {
                throw failure;
            }
            log.info(Log.Topic.LIFECYCLE, () -> device.info().id() + " does not open: " + failure.getMessage());
            return Optional.empty();
        }
    }

    private Optional<Program> tryToLoad(Choice choice) {
        ManagedProgram program;
        try {
            program = choice.device().load(choice.candidate());
        } catch (OffloadException failure) {
            passOver(choice, afterFailure(choice.device(), failure));
            return Optional.empty();
        }
        Optional<String> objection = objectionTo(choice, program.loaded());
        if (objection.isEmpty()) {
            return Optional.of(program);
        }
        program.close();
        passOver(choice, objection.get());
        return Optional.empty();
    }

    /** Returns why the search goes on, or throws the failure. */
    private String afterFailure(ManagedDevice device, OffloadException failure) {
        if (failure instanceof CompileException ofCompiler) {
            Optional<String> shortfall = device.plugin().shortfall(ofCompiler);
            if (shortfall.isPresent() && isAtFirstChoice()) {
                unbuilt = new Unbuilt(device.info().backend(), ofCompiler);
                return shortfall.get();
            }
        }
        if (isAtFirstChoice()) {
            throw failure;
        }
        // Twin GPUs may share one compile, and so its exception, which cannot suppress itself.
        if (unbuilt != null && !unbuilt.failure().equals(failure)) {
            unbuilt.failure().addSuppressed(failure);
        }
        return String.valueOf(failure.getMessage());
    }

    private Optional<String> objectionTo(Choice choice, LoadedProgram program) {
        if (!isAtFirstChoice()) {
            Optional<String> loss = newRefusal(choice, program).or(() -> changeOfMeaning(choice, program));
            if (loss.isPresent()) {
                return loss;
            }
        } else if (choice.device().info().kind() == DeviceKind.HOST) {
            // The host's kernels can take milliseconds each to resolve, and one who puts it first wants it.
            return Optional.empty();
        }
        Optional<String> shortfall = Shortfalls.firstIn(program, choice.candidate());
        if (shortfall.isPresent() && fallback == null) {
            // No other device could show that it takes the instances that will be asked for, or runs the same code.
            if (program.names().hasTemplates() || testsArchitecture(program)) {
                return Optional.empty();
            }
            fallback = new Fallback(
                    choice, kernelNames(program), Shortfalls.refusedIn(program).keySet());
        }
        return shortfall;
    }

    private Optional<String> newRefusal(Choice choice, LoadedProgram program) {
        return Shortfalls.refusedIn(program).entrySet().stream()
                .filter(refusal -> !isRefusedAnyway(refusal.getKey(), choice.device()))
                .map(Map.Entry::getValue)
                .findFirst();
    }

    /** The preprocessor may make another program of the source for a later device. */
    private Optional<String> changeOfMeaning(Choice choice, LoadedProgram program) {
        if (fallback != null && fallback.choice().candidate().equals(choice.candidate())) {
            Set<String> kernels = kernelNames(program);
            return fallback.kernels().stream()
                    .filter(name -> !kernels.contains(name))
                    .findFirst()
                    .map(name -> "it has no kernel " + name + " there");
        }
        return leavesUnbuiltBackend(choice.device()) && testsArchitecture(program)
                ? Optional.of("the source tests which GPU it is compiled for")
                : Optional.empty();
    }

    private static Set<String> kernelNames(LoadedProgram program) {
        return program.kernels().stream().map(KernelInfo::name).collect(toSet());
    }

    private static boolean testsArchitecture(LoadedProgram program) {
        return program.cudaTexts().anyMatch(ARCHITECTURE_MACRO.asPredicate());
    }

    private boolean isRefusedAnyway(String kernel, ManagedDevice device) {
        if (fallback != null) {
            return fallback.refused().contains(kernel);
        }
        // The devices of one back end refuse the same. Another's refusal would stand in for the compiler's clearer log.
        return !leavesUnbuiltBackend(device);
    }

    private boolean leavesUnbuiltBackend(ManagedDevice device) {
        return unbuilt != null && !unbuilt.backend().equals(device.info().backend());
    }

    private void passOver(Choice choice, String reason) {
        log.info(
                Log.Topic.LIFECYCLE,
                () -> choice.candidate().name() + " does not fit "
                        + choice.device().info().id() + ": " + reason);
    }
}
