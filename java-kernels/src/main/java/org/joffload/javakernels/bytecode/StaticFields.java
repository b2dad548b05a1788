package org.joffload.javakernels.bytecode;

import static java.util.Objects.requireNonNullElse;

import java.lang.classfile.TypeKind;
import java.lang.classfile.instruction.FieldInstruction;
import java.lang.constant.ClassDesc;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.joffload.javakernels.ir.Expr;
import org.joffload.javakernels.ir.Expr.Constant;
import org.joffload.javakernels.ir.Primitive;
import org.joffload.javakernels.ir.Storage;
import org.jspecify.annotations.Nullable;

/** Builds the values of {@code static final} fields into a kernel, and can tell later whether they still hold. */
final class StaticFields {
    private static final int MAX_TABLE_BYTES = 1 << 20;

    /** A field, and a copy of what it held. */
    private record Reading(Field field, Object value) {}

    private final Classes classes;
    private final Builder builder;
    private final Map<Field, Expr> known = new HashMap<>();
    private final List<Reading> readings = new ArrayList<>();

    StaticFields(Classes classes, Builder builder) {
        this.classes = classes;
        this.builder = builder;
    }

    Expr read(FieldInstruction instruction) {
        ClassDesc ownerType = instruction.owner().asSymbol();
        String name = ownerType.displayName() + "." + instruction.name();
        Class<?> owner =
                classes.load(ownerType).orElseThrow(() -> builder.refusal("the class of " + name + " cannot be found"));
        if (instruction.name().equalsString("$assertionsDisabled")) {
            return owner.getNestHost().desiredAssertionStatus() ? Constant.ZERO : Constant.ONE;
        }
        try {
            Field field = find(owner, instruction.name().stringValue())
                    .orElseThrow(() -> builder.refusal("there is no field " + name));
            return known.computeIfAbsent(field, _ -> valueOf(field, name));
        } catch (LinkageError e) {
            throw builder.refusal(
                    "the class of " + name + " cannot be initialised: " + requireNonNullElse(e.getCause(), e));
        }
    }

    /** Returns what throws if a table has been written since. So has a field that was read while its class was being initialised. */
    Runnable check() {
        List<Reading> all = List.copyOf(readings);
        return () -> {
            for (int index = 0; index < all.size(); index++) {
                Field field = all.get(index).field();
                if (!Objects.deepEquals(get(field), all.get(index).value())) {
                    throw new IllegalStateException(
                            field.getDeclaringClass().getName() + "." + field.getName()
                                    + " has changed since it was built into the kernel; pass it as an argument, or load the image again");
                }
            }
        };
    }

    private static Optional<Field> find(Class<?> owner, String name) {
        return Stream.of(owner.getDeclaredFields())
                .filter(field -> field.getName().equals(name))
                .findFirst()
                .or(() -> Stream.concat(
                                Stream.of(owner.getInterfaces()), Stream.<Class<?>>ofNullable(owner.getSuperclass()))
                        .flatMap(parent -> find(parent, name).stream())
                        .findFirst());
    }

    private Expr valueOf(Field field, String name) {
        Class<?> type = field.getType();
        if (!Modifier.isFinal(field.getModifiers())) {
            throw builder.refusal(
                    "the mutable static field " + name + " is not supported; make it final, or pass it as an argument");
        }
        if (!type.isPrimitive() && !(type.isArray() && type.componentType().isPrimitive())) {
            throw builder.refusal("the field " + name + " is an object (" + type.getTypeName()
                    + "); a kernel has only primitives and their arrays");
        }
        if (!field.trySetAccessible()) {
            throw builder.refusal("the field " + name + " cannot be read" + howToOpen(field.getDeclaringClass()));
        }
        Object value = get(field);
        if (value == null) {
            throw builder.refusal("the table " + name + " is null");
        }
        if (type.isArray()) {
            return table(field, name, value);
        }
        readings.add(new Reading(field, value));
        return new Constant(
                switch (value) {
                    case Boolean flag -> flag ? 1 : 0;
                    case Character letter -> (int) letter;
                    case Byte small -> (int) small;
                    case Short small -> (int) small;
                    default -> (Number) value;
                });
    }

    private String howToOpen(Class<?> owner) {
        return builder.place().frame().inJdk()
                ? ""
                : "; add \"opens " + owner.getPackageName() + ";\" to the module "
                        + owner.getModule().getName();
    }

    private Expr table(Field field, String name, Object array) {
        Class<?> component = field.getType().componentType();
        Primitive element = Primitive.of(TypeKind.from(component));
        int length = Array.getLength(array);
        if ((long) length * element.bytes() > MAX_TABLE_BYTES) {
            throw builder.refusal(
                    "the table " + name + " has more than " + MAX_TABLE_BYTES + " bytes; pass it as an argument");
        }
        Object copy = Array.newInstance(component, length);
        System.arraycopy(array, 0, copy, 0, length);
        readings.add(new Reading(field, copy));
        return builder.storage(
                        Storage.Space.TABLE, element, new Constant(length), Optional.of(field.getName()), bytesOf(copy))
                .variable();
    }

    private static MemorySegment bytesOf(Object array) {
        return switch (array) {
            case byte[] values -> MemorySegment.ofArray(values);
            case short[] values -> MemorySegment.ofArray(values);
            case char[] values -> MemorySegment.ofArray(values);
            case int[] values -> MemorySegment.ofArray(values);
            case long[] values -> MemorySegment.ofArray(values);
            case float[] values -> MemorySegment.ofArray(values);
            case double[] values -> MemorySegment.ofArray(values);
            default -> {
                byte[] bytes = new byte[Array.getLength(array)];
                IntStream.range(0, bytes.length)
                        .forEach(index -> bytes[index] = (byte) (Array.getBoolean(array, index) ? 1 : 0));
                yield MemorySegment.ofArray(bytes);
            }
        };
    }

    private static @Nullable Object get(Field field) {
        try {
            return field.get(null);
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(field + " was made accessible", e);
        }
    }
}
