package org.joffload.loader.launch;

import static java.util.Comparator.comparingInt;
import static java.util.stream.Collectors.toSet;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.joffload.Extent;
import org.joffload.loader.support.Futures;
import org.joffload.loader.support.StackRoom;
import org.joffload.spi.TranslatedKernel.BuiltVariant;
import org.joffload.spi.Variant;

/**
 * The variants of one kernel, and the rule for which a launch gets. Their number is bounded, because a program whose
 * launches all differ must not compile for ever. The monitor guards only the list: nothing is compiled under it.
 */
final class VariantTable {
    private static final int MAX_WITH_BLOCK = 8;
    private static final int MAX_WITHOUT_BLOCK = 4;

    /** Gets a variant's code onto the device. It gives nothing if that fails. */
    interface Loader {
        Optional<KernelForm> load(Variant variant, Supplier<VariantSource.Code> code);
    }

    /** A variant that is loaded by the first thread that needs it. Only those that need the same one wait. */
    private final class Entry {
        private final Variant variant;
        private final Supplier<VariantSource.Code> code;
        private final AtomicBoolean isTaken = new AtomicBoolean();
        private final CompletableFuture<Optional<KernelForm>> form = new CompletableFuture<>();

        private Entry(Variant variant, Supplier<VariantSource.Code> code) {
            this.variant = variant;
            this.code = code;
        }

        private Optional<KernelForm> form() {
            // Whoever takes the entry must be able to complete it.
            StackRoom.checkForCall();
            if (!isTaken.getAndSet(true)) {
                try {
                    form.complete(loader.load(variant, code));
                } finally {
                    form.complete(Optional.empty());
                }
            }
            return Futures.join(form);
        }

        private boolean hasFailed() {
            return form.isDone() && form.resultNow().isEmpty();
        }

        private boolean fits(Extent block, Set<Integer> holding) {
            return variant.block().orElse(block).equals(block) && holding.containsAll(variant.assumptions());
        }
    }

    private final VariantSource source;
    private final Loader loader;
    private final List<Entry> built = new ArrayList<>();
    private final List<Entry> compiled = new ArrayList<>();

    VariantTable(List<BuiltVariant> stored, VariantSource source, Loader loader) {
        this.source = source;
        this.loader = loader;
        stored.forEach(each -> built.add(new Entry(each.variant(), () -> source.resolve(each.kernel()))));
    }

    /** Returns the variant for a launch, or nothing if that is left to the general kernel. */
    Optional<KernelForm> find(Extent block, BitSet assumptions, Predicate<KernelForm> takesLaunch) {
        Set<Integer> holding = assumptions.stream().boxed().collect(toSet());
        for (Entry entry : candidates(block, holding)) {
            Optional<KernelForm> form = entry.form().filter(takesLaunch);
            if (form.isPresent()) {
                return form;
            }
        }
        return Optional.empty();
    }

    /** Returns those that fit, the best first. */
    private synchronized List<Entry> candidates(Extent block, Set<Integer> holding) {
        List<Entry> fitting = new ArrayList<>();
        if (source.canCompile()) {
            Optional<Entry> own = entryFor(new Variant(Optional.of(block), holding), MAX_WITH_BLOCK);
            // With no block and no assumption, a variant would be the general kernel again.
            if (own.isEmpty() && !holding.isEmpty()) {
                own = entryFor(new Variant(Optional.empty(), holding), MAX_WITHOUT_BLOCK);
            }
            if (own.isPresent()) {
                return List.of(own.get());
            }
            compiled.stream()
                    .filter(entry -> entry.fits(block, holding) && !entry.hasFailed())
                    .sorted(comparingInt((Entry entry) ->
                                    -entry.variant.assumptions().size())
                            .thenComparing(entry -> entry.variant.block().isEmpty()))
                    .forEach(fitting::add);
        }
        built.stream().filter(entry -> entry.fits(block, holding)).forEach(fitting::add);
        return fitting;
    }

    /** Adds the variant if there is room. One that has failed keeps its place, so failures are bounded too. */
    private Optional<Entry> entryFor(Variant wanted, int limit) {
        for (List<Entry> entries : List.of(built, compiled)) {
            for (Entry entry : entries) {
                if (entry.variant.equals(wanted)) {
                    return Optional.of(entry);
                }
            }
        }
        long ofItsKind = compiled.stream()
                .filter(entry ->
                        entry.variant.block().isPresent() == wanted.block().isPresent())
                .count();
        if (ofItsKind == limit) {
            return Optional.empty();
        }
        compiled.add(new Entry(wanted, () -> source.compile(wanted)));
        return Optional.of(compiled.getLast());
    }
}
