package org.joffload.javakernels.analysis;

import java.util.List;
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
            if (origin.space() != source.space() || origin.element() != source.element()) {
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
                if (statement instanceof Allocate(Storage storage)
                        && liveness.after(block, index).stream()
                                .anyMatch(live -> !live.equals(storage.variable())
                                        && live.origins().contains(storage))) {
                    throw new Refusal(
                            place,
                            "a local array is made in a loop while the one from an earlier round is still in use;"
                                    + " make the arrays before the loop");
                }
            }
        }
    }
}
