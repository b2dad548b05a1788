package org.joffload.internal.objects;

import static java.util.Objects.requireNonNullElse;

import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import org.joffload.OffloadException;
import org.joffload.internal.objects.Layout.Fields;
import org.joffload.internal.objects.Layout.Level;
import org.joffload.internal.objects.Layout.ObjectRow;
import org.joffload.internal.objects.Layout.Omitted;
import org.joffload.internal.objects.Layout.OneOf;
import org.joffload.internal.objects.Layout.Ordinal;
import org.joffload.internal.objects.Layout.PrimitiveRow;
import org.joffload.internal.objects.Layout.Value;
import org.jspecify.annotations.Nullable;

/** Makes records of what a kernel has stored in columns. The user's arrays change only when all have been made. */
final class Rebuilder {
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Change(Object[] array, @Nullable Object[] elements) {}

    private final IntFunction<Object> columns;
    private final List<Change> changes = new ArrayList<>();

    Rebuilder(IntFunction<Object> columns) {
        this.columns = columns;
    }

    void add(PackedArray.Rows rows) {
        Level level = rows.level();
        if (level.stored() == Layout.NO_COLUMN) {
            return;
        }
        byte[] stored = (byte[]) columns.apply(level.stored());
        IntFunction<Object> maker = makerOf(level.element());
        int offset = 0;
        for (Object[] row : rows.rows()) {
            @Nullable Object[] made = new Object[row.length];
            for (int index = 0; index < row.length; index++) {
                made[index] = stored[offset + index] != 0 ? maker.apply(offset + index) : null;
            }
            changes.add(new Change(row, made));
            offset += row.length;
        }
    }

    void commit() {
        for (Change change : changes) {
            for (int index = 0; index < change.array().length; index++) {
                Object made = change.elements()[index];
                if (made != null) {
                    change.array()[index] = made;
                }
            }
        }
    }

    private IntFunction<Object> makerOf(Layout layout) {
        return switch (layout) {
            case Value(Class<?> type, int column) -> {
                Object values = columns.apply(column);
                yield index -> Columns.boxed(type, values, index);
            }
            case Ordinal(Class<?> type, int column) -> {
                Object[] constants = type.getEnumConstants();
                int[] ordinals = (int[]) columns.apply(column);
                yield index -> constants[ordinals[index]];
            }
            case OneOf(int column, List<Fields> choices) -> {
                List<IntFunction<Object>> makers =
                        choices.stream().map(this::makerOf).toList();
                int[] tags = (int[]) columns.apply(column);
                yield index -> makers.get(tags[index]).apply(index);
            }
            case Fields record -> makerOfRecord(record);
            case PrimitiveRow _, ObjectRow _, Omitted _ -> throw new IllegalStateException(layout + " is never stored");
        };
    }

    private IntFunction<Object> makerOfRecord(Fields record) {
        Constructor<?> constructor = canonicalConstructor(record);
        List<IntFunction<Object>> parts =
                record.parts().stream().map(this::makerOf).toList();
        return index -> {
            Object[] components = new Object[parts.size()];
            Arrays.setAll(components, part -> parts.get(part).apply(index));
            try {
                return constructor.newInstance(components);
            } catch (ReflectiveOperationException e) {
                throw new OffloadException(
                        "cannot rebuild a " + record.type().getName() + " from " + Arrays.toString(components),
                        requireNonNullElse(e.getCause(), e));
            }
        };
    }

    private static Constructor<?> canonicalConstructor(Fields record) {
        try {
            Constructor<?> constructor = record.type()
                    .getDeclaredConstructor(
                            record.fields().stream().map(Field::getType).toArray(Class<?>[]::new));
            constructor.setAccessible(true);
            return constructor;
        } catch (NoSuchMethodException e) {
            throw new LinkageError(record.type() + " has no canonical constructor", e);
        }
    }
}
