package org.joffload.javakernels.bytecode;

import java.lang.classfile.TypeKind;
import java.lang.constant.MethodTypeDesc;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.joffload.WorkItem;
import org.joffload.javakernels.ir.Block;
import org.joffload.javakernels.ir.Expr;
import org.joffload.javakernels.ir.Operation.Special;
import org.joffload.javakernels.ir.Operations;
import org.joffload.javakernels.ir.Place;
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
            TypeKind element = TypeKind.from(type.returnType().componentType());
            return Optional.of(builder.storage(
                            Storage.Space.SHARED, element, arguments.getFirst(), Optional.empty(), MemorySegment.NULL)
                    .variable());
        }
        if (name.startsWith(ATOMIC)) {
            return Optional.of(atomic(name.substring(ATOMIC.length()), TypeKind.from(type.returnType()), arguments));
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

    private Expr atomic(String name, TypeKind type, List<Expr> arguments) {
        Variable array = (Variable) arguments.get(0);
        Expr index = builder.checked(array, arguments.get(1));
        List<Expr> operands = arguments.stream().skip(2).map(builder::temporary).toList();
        Expr value = operands.getLast();
        Variable old = builder.newTemporary(type);
        Expr updated = switch (name) {
            case "Min", "Max" -> Operations.math(name.toLowerCase(Locale.ROOT), old, value);
            case "Exchange" -> value;
            case "CompareAndExchange" -> Special.SELECT.of(Operations.equal(old, operands.getFirst()), value, old);
            default -> Operations.arithmetic(name.toUpperCase(Locale.ROOT), old, value);
        };
        builder.add(new Atomic(old, array, index, name, operands, updated));
        return old;
    }
}
