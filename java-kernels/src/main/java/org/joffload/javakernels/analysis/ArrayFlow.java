package org.joffload.javakernels.analysis;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.joffload.javakernels.ir.Block;
import org.joffload.javakernels.ir.Place;
import org.joffload.javakernels.ir.Refusal;
import org.joffload.javakernels.ir.Routine;
import org.joffload.javakernels.ir.Statement;
import org.joffload.javakernels.ir.Statement.Allocate;
import org.joffload.javakernels.ir.Statement.Assign;
import org.joffload.javakernels.ir.Statement.Atomic;
import org.joffload.javakernels.ir.Statement.Line;
import org.joffload.javakernels.ir.Statement.Store;
import org.joffload.javakernels.ir.Storage;
import org.joffload.javakernels.ir.Variable;

/** Follows arrays through a kernel's variables, notes which are written, and refuses what devices cannot do with them. */
public final class ArrayFlow {
    private ArrayFlow() {}

    public static void trace(Routine routine) {
        List<Assign> copies = routine.statements()
                .flatMap(statement ->
                        statement instanceof Assign assign && assign.target().isArray()
                                ? Stream.of(assign)
                                : Stream.empty())
                .toList();
        for (boolean changed = true; changed; ) {
            changed = false;
            for (Assign copy : copies) {
                changed |= copy.target().origins().addAll(((Variable) copy.value()).origins());
            }
        }
        routine.forEachStatement(ArrayFlow::visit);
        if (!routine.storages(Storage.Space.LOCAL).isEmpty()) {
            checkLocalLifetimes(routine);
        }
    }

    private static void visit(Statement statement, Place place) {
        switch (statement) {
            case Assign(Variable target, Variable source) when target.isArray() -> checkOneSpace(target, source, place);
            case Store store -> markWritten(store.array(), place);
            case Atomic atomic -> markWritten(atomic.array(), place);
            default -> {}
        }
    }

    private static void checkOneSpace(Variable target, Variable source, Place place) {
        for (Storage origin : target.origins()) {
            if (origin.space() != source.space() || !target.type().equals(source.type())) {
                throw new Refusal(
                        place,
                        "a variable may refer to " + origin.space().description() + " or to "
                                + source.space().description()
                                + "; use one variable for each, or pass each to a helper method");
            }
        }
    }

    private static void markWritten(Variable array, Place place) {
        if (array.space() == Storage.Space.TABLE) {
            throw new Refusal(
                    place,
                    "the constant table "
                            + array.origins().getFirst().variable().name().orElseThrow()
                            + " cannot be written; pass it as an argument");
        }
        array.origins().forEach(Storage::markWritten);
    }

    /** Each {@code new} has one piece of memory, so the array that it made last time must be out of use. */
    private static void checkLocalLifetimes(Routine routine) {
        Liveness liveness = new Liveness(routine);
        for (Block block : routine.blocks()) {
            Place place = routine.start();
            for (int index = 0; index < block.statements().size(); index++) {
                Statement statement = block.statements().get(index);
                place = statement instanceof Line line ? line.place() : place;
                if (statement instanceof Allocate(Storage storage) && isStillHeld(storage, block, index, liveness)) {
                    throw new Refusal(
                            place,
                            "a local array is made in a loop while the one from an earlier round is still in use;"
                                    + " make the arrays before the loop");
                }
            }
        }
    }

    /** Follows the array that a statement makes, to see whether a live variable has it when that statement runs again. */
    private static boolean isStillHeld(Storage storage, Block home, int index, Liveness liveness) {
        List<Variable> suspects = liveness.after(home, index).stream()
                .filter(live ->
                        !live.equals(storage.variable()) && live.origins().contains(storage))
                .toList();
        if (suspects.isEmpty()) {
            return false;
        }
        Map<Block, Set<Variable>> atStart = new HashMap<>(Map.of(home, new HashSet<>()));
        Deque<Block> pending = new ArrayDeque<>(List.of(home));
        while (!pending.isEmpty()) {
            Block block = pending.remove();
            Set<Variable> holders = holdersAfter(block.statements(), requireNonNull(atStart.get(block)), storage);
            for (Block next : block.successors()) {
                if (atStart.computeIfAbsent(next, _ -> new HashSet<>()).addAll(holders)) {
                    pending.add(next);
                }
            }
        }
        return suspects.stream()
                .anyMatch(
                        holdersAfter(home.statements().subList(0, index), requireNonNull(atStart.get(home)), storage)
                                ::contains);
    }

    private static Set<Variable> holdersAfter(List<Statement> statements, Set<Variable> before, Storage storage) {
        Set<Variable> holders = new HashSet<>(before);
        holders.add(storage.variable());
        for (Statement statement : statements) {
            if (statement instanceof Assign(Variable target, Variable source)) {
                if (holders.contains(source)) {
                    holders.add(target);
                } else {
                    holders.remove(target);
                }
            }
        }
        return holders;
    }
}
