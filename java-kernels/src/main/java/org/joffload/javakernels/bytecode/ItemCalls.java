package org.joffload.javakernels.bytecode;

import java.lang.constant.MethodTypeDesc;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Optional;
import org.joffload.WorkItem;
import org.joffload.javakernels.ir.Block;
import org.joffload.javakernels.ir.Expr;
import org.joffload.javakernels.ir.Place;
import org.joffload.javakernels.ir.Primitive;
import org.joffload.javakernels.ir.Statement.Atomic;
import org.joffload.javakernels.ir.Statement.Barrier;
import org.joffload.javakernels.ir.Storage;
import org.joffload.javakernels.ir.Variable;

/** Reads calls of {@link WorkItem}'s methods. */
final class ItemCalls {
    private static final String ATOMIC = "atomic";

    private final Builder builder;

    ItemCalls(Builder builder) {
        this.builder = builder;
    }

    Optional<Expr> call(String name, MethodTypeDesc type, List<Expr> arguments) {
        if (name.equals("barrier")) {
            barrier();
            return Optional.empty();
        }
        if (name.startsWith("shared")) {
            Primitive element = Primitive.of(type.returnType().componentType());
            return Optional.of(builder.storage(
                            Storage.Space.SHARED, element, arguments.getFirst(), Optional.empty(), MemorySegment.NULL)
                    .variable());
        }
        if (name.startsWith(ATOMIC)) {
            return Optional.of(atomic(name.substring(ATOMIC.length()), Primitive.of(type.returnType()), arguments));
        }
        return Optional.of(builder.routine()
                .ids()
                .named(name)
                .orElseThrow(() -> builder.refusal("the virtual call of WorkItem." + name + " is not supported")));
    }

    private void barrier() {
        Place place = builder.place();
        place.frame().mergeIntoKernel();
        Block barrier = new Block(place.frame());
        Block after = new Block(place.frame());
        builder.block().jump(barrier);
        barrier.add(new Barrier(place));
        barrier.jump(after);
        builder.continueIn(after, place);
    }

    private Expr atomic(String name, Primitive type, List<Expr> arguments) {
        Variable array = (Variable) arguments.get(0);
        Expr index = builder.checked(array, arguments.get(1));
        List<Expr> operands = arguments.stream().skip(2).map(builder::temporary).toList();
        Variable old = builder.newTemporary(type);
        builder.add(Atomic.of(old, array, index, name, operands));
        return old;
    }
}
