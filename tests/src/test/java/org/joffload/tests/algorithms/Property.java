package org.joffload.tests.algorithms;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.invoke.MethodType;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.joffload.algorithms.Algorithms;

/** What each algorithm must give for any values, by plain Java and the JDK. */
enum Property {
    SUM {
        @Override
        void check(Algorithms on, Element type, List<Number> values) {
            Element wide = type == Element.INT ? Element.LONG : type;
            assertThat(call(on, "sum", type.arrayOf(values)))
                    .isEqualTo(new StatedOrder(wide::plus).sum(wide.of(0), values));
        }
    },
    EXTREMES {
        @Override
        void check(Algorithms on, Element type, List<Number> values) {
            Number least = values.stream().reduce(type.of(Double.POSITIVE_INFINITY), type::min);
            Number greatest = values.stream().reduce(type.of(Double.NEGATIVE_INFINITY), type::max);
            Object array = type.arrayOf(values);

            assertThat(Stream.of("min", "max", "argMin", "argMax").map(name -> call(on, name, array)))
                    .containsExactly(least, greatest, values.indexOf(least), values.indexOf(greatest));
        }
    },
    PREFIX_SUM {
        @Override
        void check(Algorithms on, Element type, List<Number> values) {
            Number[] expected = values.toArray(Number[]::new);
            if (type.rounds()) {
                expected = new StatedOrder(type::plus)
                        .prefixSums(type.of(-0.0), values)
                        .toArray(Number[]::new);
            } else {
                Arrays.parallelPrefix(expected, type::plus);
            }
            Object array = type.arrayOf(values);

            var _ = call(on, "prefixSum", array);

            assertThat(array).isEqualTo(type.arrayOf(List.of(expected)));
        }
    },
    SORT {
        @Override
        void check(Algorithms on, Element type, List<Number> values) {
            Object array = type.arrayOf(values);

            var _ = call(on, "sort", array);

            assertThat(array)
                    .isEqualTo(
                            type.arrayOf(values.stream().sorted(type::compare).toList()));
        }
    },
    SORT_BY_KEY {
        @Override
        void check(Algorithms on, Element type, List<Number> values) {
            // Between them, the four types of key meet every pair of widths.
            Element carried = switch (type) {
                case INT -> Element.DOUBLE;
                case LONG -> Element.FLOAT;
                case FLOAT -> Element.INT;
                case DOUBLE -> Element.LONG;
            };
            List<Integer> indexes = IntStream.range(0, values.size()).boxed().toList();
            List<Integer> order = indexes.stream()
                    .sorted(Comparator.comparing(values::get, type::compare))
                    .toList();
            Object keys = type.arrayOf(values);
            Object places = carried.arrayOf(indexes.stream().map(carried::of).toList());

            var _ = call(on, "sortByKey", keys, places);

            assertThat(keys)
                    .isEqualTo(type.arrayOf(order.stream().map(values::get).toList()));
            assertThat(places)
                    .isEqualTo(carried.arrayOf(order.stream().map(carried::of).toList()));
        }
    },
    HISTOGRAM {
        @Override
        void check(Algorithms on, Element type, List<Number> values) {
            int[] expected = new int[20];
            for (Number value : values) {
                double bin = Math.floor(type.plus(value, type.of(70)).doubleValue() / 8);
                if (value.doubleValue() >= -70 && value.doubleValue() < 90) {
                    expected[Math.min((int) bin, 19)]++;
                }
            }

            assertThat(call(on, "histogram", type.arrayOf(values), 20, type.of(-70), type.of(90)))
                    .isEqualTo(expected);
        }
    },
    SELECT {
        @Override
        void check(Algorithms on, Element type, List<Number> values) {
            Object array = type.arrayOf(values);
            Object selected = switch (type) {
                case INT -> on.select((int[]) array, value -> value <= 0);
                case LONG -> on.select((long[]) array, value -> value <= 0);
                case FLOAT -> on.select((float[]) array, value -> value <= 0);
                case DOUBLE -> on.select((double[]) array, value -> value <= 0);
            };

            assertThat(selected)
                    .isEqualTo(type.arrayOf(values.stream()
                            .filter(value -> value.doubleValue() <= 0)
                            .toList()));
        }
    },
    /** The last negative value: associative, but not commutative. */
    REDUCE {
        @Override
        void check(Algorithms on, Element type, List<Number> values) {
            Object array = type.arrayOf(values);
            Object last = switch (type) {
                case INT -> on.reduce((int[]) array, 7, (left, right) -> right < 0 ? right : left);
                case LONG -> on.reduce((long[]) array, 7, (left, right) -> right < 0 ? right : left);
                case FLOAT -> on.reduce((float[]) array, 7, (left, right) -> right < 0 ? right : left);
                case DOUBLE -> on.reduce((double[]) array, 7, (left, right) -> right < 0 ? right : left);
            };

            assertThat(last)
                    .isEqualTo(values.stream()
                            .reduce(type.of(7), (left, right) -> right.doubleValue() < 0 ? right : left));
        }
    };

    abstract void check(Algorithms on, Element type, List<Number> values);

    /** Calls the overload for these arguments. */
    private static Object call(Algorithms on, String name, Object... arguments) {
        Class<?>[] types = Stream.of(arguments).map(Object::getClass).toArray(Class<?>[]::new);
        try {
            Class<?>[] unboxed =
                    MethodType.methodType(void.class, types).unwrap().parameterArray();
            return Algorithms.class.getMethod(name, unboxed).invoke(on, arguments);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(name + " failed", e);
        }
    }
}
