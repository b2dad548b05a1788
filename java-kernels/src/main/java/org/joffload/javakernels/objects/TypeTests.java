package org.joffload.javakernels.objects;

import java.lang.constant.ClassDesc;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.joffload.WorkItem;
import org.joffload.javakernels.ir.Expr;
import org.joffload.javakernels.ir.Expr.Constant;
import org.joffload.javakernels.ir.Operand;
import org.joffload.javakernels.ir.Variable;

/** Casts, {@code instanceof}, pattern switches and comparisons of references. Most are settled as they are read. */
public final class TypeTests {
    // No enum has as many constants, so a class's number and an ordinal fit in one int.
    private static final int CONSTANTS_PER_ENUM = 1 << 16;

    private final Heap heap;
    private final Builder builder;

    public TypeTests(Heap heap) {
        this.heap = heap;
        builder = heap.builder();
    }

    /** Returns the class of one alternative that is not null, or a lambda's interfaces. */
    public List<Class<?>> typesOf(Operand target) {
        return switch (heap.available(target)) {
            case Instance object -> object.form().types();
            case Host host -> List.of(host.type());
            case Variable array ->
                List.of(heap.load(array.element().descriptor().arrayType()));
            case Message message -> List.of(heap.load(message.type()));
            default -> List.of(target == Token.WORK_ITEM ? WorkItem.class : boolean[].class);
        };
    }

    public Optional<Operand> cast(Operand reference, ClassDesc name) {
        Class<?> type = heap.load(name);
        return heap.narrowed(
                reference,
                each -> each == Token.NULL || each instanceof Unavailable || isInstance(each, type),
                "java.lang.ClassCastException: the object is not a " + type.getTypeName());
    }

    public Expr instanceOf(Operand reference, ClassDesc name) {
        Class<?> type = heap.load(name);
        return numberOf(reference, each -> isInstance(each, type) ? Constant.ONE : Constant.ZERO);
    }

    /** Returns the first label from {@code start} on that the object matches, or else their number, or -1 for null. */
    public Expr firstMatch(Operand reference, List<Class<?>> labels, Expr start) {
        return numberOf(
                reference,
                each -> each == Token.NULL
                        ? new Constant(-1)
                        : (Expr) heap.branchOn(
                                        start,
                                        labels.size() + 1,
                                        first -> Optional.of(new Constant(IntStream.range(first, labels.size())
                                                .filter(label -> isInstance(each, labels.get(label)))
                                                .findFirst()
                                                .orElse(labels.size()))))
                                .orElseThrow());
    }

    /** Returns two ints that are equal just if the references are. */
    public List<Expr> comparable(Operand first, Operand second) {
        if (first == Token.NULL || second == Token.NULL) {
            Operand other = first == Token.NULL ? second : first;
            Choice.alternativesOf(other).forEach(heap::available);
            if (other instanceof Choice choice && choice.alternatives().contains(Token.NULL)) {
                return List.of(choice.tag(), heap.tagOf(Token.NULL));
            }
            return List.of(Constant.ZERO, other == Token.NULL ? Constant.ZERO : Constant.ONE);
        }
        List<Class<?>> classes = new ArrayList<>(classesOf(first));
        if (!classesOf(second).stream().filter(classes::contains).allMatch(this::hasKnownObjects)) {
            throw builder.refusal("a comparison of references is supported only for enums and null;"
                    + " compare the objects' fields, or their indexes");
        }
        classes.addAll(classesOf(second));
        return Stream.of(first, second)
                .map(reference -> numberOf(reference, each -> identityOf(each, classes)))
                .toList();
    }

    private boolean hasKnownObjects(Class<?> type) {
        return type.isEnum() || heap.members().isSingleton(type);
    }

    private List<Class<?>> classesOf(Operand reference) {
        return Choice.alternativesOf(reference).stream()
                .filter(each -> each != Token.NULL)
                .<Class<?>>map(this::classOf)
                .toList();
    }

    /** A lambda's own class is not known, so all of them count as one. */
    private Class<?> classOf(Operand target) {
        Class<?> type = typesOf(target).getFirst();
        return type.isInterface() ? Object.class : type;
    }

    /** Objects of different classes differ, and so do an enum's constants. */
    private Expr identityOf(Operand target, List<Class<?>> classes) {
        if (target == Token.NULL) {
            return new Constant(-1);
        }
        Constant ofClass = new Constant(classes.indexOf(classOf(target)) * CONSTANTS_PER_ENUM);
        return target instanceof Instance constant && constant.form() instanceof Form.EnumValue
                ? ArrayAccess.sum(ofClass, constant.value(0))
                : ofClass;
    }

    private Expr numberOf(Operand reference, Function<Operand, Expr> number) {
        return (Expr)
                heap.onEach(reference, each -> Optional.of(number.apply(each))).orElseThrow();
    }

    private boolean isInstance(Operand target, Class<?> type) {
        return target != Token.NULL && typesOf(target).stream().anyMatch(type::isAssignableFrom);
    }
}
