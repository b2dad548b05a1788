package org.joffload.internal.objects;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.joffload.internal.objects.Layout.Fields;
import org.joffload.internal.objects.Layout.Level;
import org.joffload.internal.objects.Layout.ObjectRow;
import org.joffload.internal.objects.Layout.Omitted;
import org.joffload.internal.objects.Layout.OneOf;
import org.joffload.internal.objects.Layout.Ordinal;
import org.joffload.internal.objects.Layout.PrimitiveRow;
import org.joffload.internal.objects.Layout.Value;
import org.jspecify.annotations.Nullable;

/** The columns of one array of objects or of arrays. It does not keep that array alive. */
public final class PackedArray {
    /**
     * A null that stands where an element should be.
     *
     * @param where its indexes, as in {@code [3][1]}
     */
    public record Gap(Level level, String where) {}

    /** The arrays that one inner level is made of, in their order. */
    record Rows(Level level, List<Object[]> rows) {}

    private final ArrayLayout layout;
    private final Map<Integer, RowPool> pools = new HashMap<>();
    private final @Nullable Object[] columns;
    private final List<Rows> innerLevels = new ArrayList<>();
    private final List<Gap> gaps = new ArrayList<>();

    /**
     * @param poolFor gives the pool for rows of a primitive type, which other arrays may share
     * @throws IllegalArgumentException with the index, for an element that has a null inside it or is of another class
     */
    public PackedArray(ArrayLayout layout, Object[] array, Function<Class<?>, RowPool> poolFor) {
        this.layout = layout;
        columns = new Object[layout.columns().size()];
        layout.pools().forEach((type, column) -> pools.put(column, poolFor.apply(type)));
        try {
            pack(layout.root(), array, index -> "[" + index + "]");
        } catch (IllegalAccessException e) {
            throw new IllegalStateException("the fields were made accessible", e);
        }
    }

    public ArrayLayout layout() {
        return layout;
    }

    public Object column(int column) {
        RowPool pool = pools.get(column);
        return pool != null ? pool.elements() : requireNonNull(columns[column]);
    }

    public List<Object> columns() {
        return IntStream.range(0, columns.length).mapToObj(this::column).toList();
    }

    /** Returns the pools by their columns. */
    public Map<Integer, RowPool> pools() {
        return pools;
    }

    /** Returns the first of each level. The columns have zeros for them. */
    public List<Gap> gaps() {
        return gaps;
    }

    /** Returns the arrays of references that lie inside the array. */
    public Stream<Object[]> innerArrays() {
        return innerLevels.stream().flatMap(level -> level.rows().stream());
    }

    /** Returns the array that was packed, which the caller has to give, and its {@link #innerArrays}. */
    public Stream<Object[]> withInnerArrays(Object[] array) {
        return Stream.concat(Stream.<Object[]>of(array), innerArrays());
    }

    /**
     * Builds the elements that a kernel has stored, and returns what puts them into their arrays. Nothing has changed if this
     * throws.
     *
     * @param columnsNow gives each column as the kernel has left it
     */
    public Runnable rebuild(Object[] array, IntFunction<Object> columnsNow) {
        Rebuilder rebuilder = new Rebuilder(columnsNow);
        rebuilder.add(new Rows(layout.root(), List.<Object[]>of(array)));
        innerLevels.forEach(rebuilder::add);
        return rebuilder::commit;
    }

    private void pack(Level level, @Nullable Object[] elements, IntFunction<String> where)
            throws IllegalAccessException {
        if (level.stored() != Layout.NO_COLUMN) {
            columns[level.stored()] = new byte[elements.length];
        }
        int gap = Arrays.asList(elements).indexOf(null);
        if (gap >= 0) {
            gaps.add(new Gap(level, where.apply(gap)));
        }
        pack(level.element(), elements, where);
    }

    /** A null stands for a value that is not there. */
    @SuppressWarnings("EnumOrdinal") // The layout's description names the constants in their order.
    private void pack(Layout part, @Nullable Object[] values, IntFunction<String> where) throws IllegalAccessException {
        switch (part) {
            case Fields object -> packFields(object, values, where);
            case OneOf sealed -> packChoices(sealed, values, where);
            case Ordinal ordinal -> fill(ordinal.column(), values, value -> ((Enum<?>) value).ordinal());
            case PrimitiveRow row -> {
                fill(row.offsets(), values, requireNonNull(pools.get(row.pool()))::add);
                fill(row.lengths(), values, Array::getLength);
            }
            case ObjectRow row -> packRows(row, values, where);
            case Value _, Omitted _ -> {}
        }
    }

    private void packFields(Fields object, @Nullable Object[] values, IntFunction<String> where)
            throws IllegalAccessException {
        checkClasses(object.type(), values, where);
        for (int number = 0; number < object.fields().size(); number++) {
            Field field = object.fields().get(number);
            IntFunction<String> whereField = index -> where.apply(index) + "." + field.getName();
            switch (object.parts().get(number)) {
                case Value(Class<?> type, int column) -> {
                    Object primitives = Columns.newColumn(type, values.length);
                    Columns.gather(field, values, primitives);
                    columns[column] = primitives;
                }
                case Omitted _ -> {}
                case Layout part -> pack(part, fieldOfEach(field, values, whereField), whereField);
            }
        }
    }

    private static @Nullable Object[] fieldOfEach(Field field, @Nullable Object[] objects, IntFunction<String> where)
            throws IllegalAccessException {
        @Nullable Object[] values = new Object[objects.length];
        for (int index = 0; index < objects.length; index++) {
            if (objects[index] != null) {
                values[index] = field.get(objects[index]);
                if (values[index] == null) {
                    throw new IllegalArgumentException("its element " + where.apply(index) + " is null");
                }
            }
        }
        return values;
    }

    private void packChoices(OneOf sealed, @Nullable Object[] values, IntFunction<String> where)
            throws IllegalAccessException {
        List<Class<?>> types =
                sealed.choices().stream().<Class<?>>map(Fields::type).toList();
        int[] tags = fill(sealed.column(), values, value -> types.indexOf(value.getClass()));
        for (int index = 0; index < values.length; index++) {
            if (tags[index] < 0) {
                throw otherClass(where.apply(index), requireNonNull(values[index]), types.getFirst());
            }
        }
        for (int choice = 0; choice < types.size(); choice++) {
            @Nullable Object[] chosen = new Object[values.length];
            for (int index = 0; index < values.length; index++) {
                chosen[index] = tags[index] == choice ? values[index] : null;
            }
            packFields(sealed.choices().get(choice), chosen, where);
        }
    }

    private void packRows(ObjectRow row, @Nullable Object[] values, IntFunction<String> where)
            throws IllegalAccessException {
        checkClasses(row.level().arrayType(), values, where);
        IdentityHashMap<Object, Integer> known = new IdentityHashMap<>();
        List<Object[]> rows = new ArrayList<>();
        List<@Nullable Object> elements = new ArrayList<>();
        int[] offsets = fill(
                row.offsets(),
                values,
                value -> known.computeIfAbsent(value, _ -> {
                    int offset = elements.size();
                    var _ = RowPool.lengthWith(offset, value);
                    rows.add((Object[]) value);
                    elements.addAll(Arrays.asList((Object[]) value));
                    return offset;
                }));
        int[] lengths = fill(row.lengths(), values, Array::getLength);
        innerLevels.add(new Rows(row.level(), rows));
        pack(row.level(), elements.toArray(), index -> {
            int outer = IntStream.range(0, offsets.length)
                    .filter(each -> offsets[each] <= index && index < offsets[each] + lengths[each])
                    .findFirst()
                    .orElseThrow();
            return where.apply(outer) + "[" + (index - offsets[outer]) + "]";
        });
    }

    private int[] fill(int column, @Nullable Object[] values, ToIntFunction<Object> numberOf) {
        int[] numbers = new int[values.length];
        for (int index = 0; index < values.length; index++) {
            Object value = values[index];
            numbers[index] = value == null ? 0 : numberOf.applyAsInt(value);
        }
        columns[column] = numbers;
        return numbers;
    }

    private static void checkClasses(Class<?> expected, @Nullable Object[] values, IntFunction<String> where) {
        for (int index = 0; index < values.length; index++) {
            Object value = values[index];
            if (value != null && value.getClass() != expected) {
                throw otherClass(where.apply(index), value, expected);
            }
        }
    }

    private static IllegalArgumentException otherClass(String where, Object value, Class<?> expected) {
        String advice = expected.isArray() ? "" : "; seal the type, so that all of its classes are known";
        return new IllegalArgumentException("its element " + where + " is a "
                + value.getClass().getTypeName() + ", and must be exactly a " + expected.getTypeName() + advice);
    }
}
