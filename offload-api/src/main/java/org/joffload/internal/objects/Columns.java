package org.joffload.internal.objects;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import org.jspecify.annotations.Nullable;

/** Moves primitives between objects and columns. A column of booleans holds bytes, since only those can be copied in bulk. */
final class Columns {
    private Columns() {}

    static Object newColumn(Class<?> type, int length) {
        return Array.newInstance(type == boolean.class ? byte.class : type, length);
    }

    /** Copies a field of each object that is there. */
    static void gather(Field field, @Nullable Object[] objects, Object column) throws IllegalAccessException {
        boolean isBoolean = field.getType() == boolean.class;
        for (int index = 0; index < objects.length; index++) {
            Object object = objects[index];
            if (object == null) {
                continue;
            }
            switch (column) {
                case float[] values -> values[index] = field.getFloat(object);
                case double[] values -> values[index] = field.getDouble(object);
                case int[] values -> values[index] = field.getInt(object);
                case long[] values -> values[index] = field.getLong(object);
                case short[] values -> values[index] = field.getShort(object);
                case char[] values -> values[index] = field.getChar(object);
                default ->
                    ((byte[]) column)[index] = isBoolean ? asByte(field.getBoolean(object)) : field.getByte(object);
            }
        }
    }

    static Object boxed(Class<?> type, Object column, int index) {
        return switch (column) {
            case float[] values -> values[index];
            case double[] values -> values[index];
            case int[] values -> values[index];
            case byte[] values when type == boolean.class -> values[index] != 0;
            default -> Array.get(column, index);
        };
    }

    static void copyRow(Object row, Object column, int offset) {
        if (row instanceof boolean[] flags) {
            for (int index = 0; index < flags.length; index++) {
                ((byte[]) column)[offset + index] = asByte(flags[index]);
            }
        } else {
            System.arraycopy(row, 0, column, offset, Array.getLength(row));
        }
    }

    static void copyBack(Object column, int offset, Object row) {
        if (row instanceof boolean[] flags) {
            for (int index = 0; index < flags.length; index++) {
                flags[index] = ((byte[]) column)[offset + index] != 0;
            }
        } else {
            System.arraycopy(column, offset, row, 0, Array.getLength(row));
        }
    }

    private static byte asByte(boolean flag) {
        return (byte) (flag ? 1 : 0);
    }
}
