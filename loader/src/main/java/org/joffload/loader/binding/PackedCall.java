package org.joffload.loader.binding;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.joffload.Mapping;
import org.joffload.internal.objects.ArrayLayout;
import org.joffload.internal.objects.PackedArray;
import org.joffload.internal.objects.RowPool;
import org.joffload.loader.launch.ArrayTurn;
import org.joffload.spi.Binding.Input;
import org.joffload.spi.Binding.View;
import org.joffload.spi.KernelInfo;
import org.joffload.spi.ParameterInfo;
import org.jspecify.annotations.Nullable;

/** The arrays of objects and of arrays that one call uses: as a region holds them, or packed for this call alone. */
final class PackedCall implements AutoCloseable {
    /** One array, however many ways lead to it. */
    private static final class Use {
        final Object[] array;
        final ArrayLayout layout;
        final List<Integer> parameters = new ArrayList<>();

        @Nullable
        Mapping mapping;

        boolean isWritten;

        @Nullable
        PackedData data;

        boolean isHeld;

        Use(Object[] array, ArrayLayout layout) {
            this.array = array;
            this.layout = layout;
        }

        PackedData data() {
            return requireNonNull(data);
        }
    }

    private final KernelInfo kernel;
    private final List<Input> inputs;
    private final PackedTable table;
    private final @Nullable Object[] arguments;
    // Arrays are equal only to themselves.
    private final Map<Object, Use> uses = new LinkedHashMap<>();
    private final Set<RowPool> writtenPools = new HashSet<>();
    private final ArrayTurn turn = new ArrayTurn();

    /** It changes the arguments in place. */
    PackedCall(
            KernelInfo kernel,
            @Nullable Object[] arguments,
            PackedTable table,
            Function<Class<?>, ArrayLayout> layouts) {
        this.kernel = kernel;
        this.arguments = arguments;
        this.table = table;
        inputs = kernel.binding().inputs();
        for (int index = 0; index < arguments.length; index++) {
            if (Views.isPacked(inputs.get(index).view())) {
                Object[] array = (Object[]) requireNonNull(Views.dataOf(arguments[index]));
                Use use = uses.computeIfAbsent(array, _ -> new Use(array, layouts.apply(array.getClass())));
                use.parameters.add(index);
                use.isWritten |= writes(index);
                use.mapping = arguments[index] instanceof Mapping mapping ? mapping : use.mapping;
            }
        }
    }

    /** Waits for the calls that use the same arrays, and puts their columns among the arguments. */
    void pack() {
        uses.values().forEach(use -> turn.add(use.array, use.isWritten));
        turn.await();
        packEach(RowPool::new);
        if (sharesWrittenRows()) {
            Map<Class<?>, RowPool> common = new HashMap<>();
            packEach(type -> common.computeIfAbsent(type, RowPool::new));
        }
        for (Use use : uses.values()) {
            checkSharedElements(use);
            checkGaps(use);
            use.parameters.forEach(index -> arguments[index] = argumentFor(use, index));
        }
        putRowsInPools();
    }

    /** The launch has ended well. */
    void unpack() {
        List<Runnable> commits = new ArrayList<>();
        for (Use use : uses.values()) {
            boolean isForced = use.mapping != null && use.mapping.isAlways() && use.mapping.copiesOut();
            if (use.isHeld && isForced) {
                commits.add(use.data().unpacked(use.array));
            } else if (!use.isHeld && use.isWritten && (use.mapping == null || use.mapping.copiesOut())) {
                commits.add(use.data().packed().rebuild(use.array, use.data()::column));
                use.parameters.stream()
                        .filter(this::writes)
                        .flatMap(index -> Stream.ofNullable(poolOf(use, index)))
                        .forEach(writtenPools::add);
            }
        }
        commits.forEach(Runnable::run);
        writtenPools.forEach(pool -> pool.copyBack(pool.elements()));
    }

    @Override
    public void close() {
        turn.close();
    }

    private void packEach(Function<Class<?>, RowPool> poolFor) {
        for (Use use : uses.values()) {
            try {
                PackedData held = table.held(use.array);
                use.isHeld = held != null;
                use.data = held != null ? held : table.packUnmapped(use.layout, use.array, poolFor);
                if (held != null && use.mapping != null && use.mapping.isAlways() && use.mapping.copiesIn()) {
                    held.refresh(use.array);
                }
            } catch (IllegalArgumentException e) {
                throw refusal(use, String.valueOf(e.getMessage()));
            }
        }
    }

    /** Then a write through one array must show through the other, so all get the same pools. */
    private boolean sharesWrittenRows() {
        boolean writesRows = IntStream.range(0, arguments.length).anyMatch(this::writes);
        return writesRows
                && privateUses()
                        .anyMatch(first -> privateUses()
                                .anyMatch(second -> !first.equals(second)
                                        && first.data().rows().anyMatch(second.data()::hasRow)));
    }

    private void checkSharedElements(Use use) {
        if (use.isWritten && use.data().storesElements()) {
            Set<Object> own = use.data().packed().withInnerArrays(use.array).collect(toSet());
            boolean isShared = uses.values().stream()
                    .filter(other -> !other.equals(use))
                    .flatMap(other -> other.data().packed().withInnerArrays(other.array))
                    .anyMatch(own::contains);
            if (isShared) {
                throw refusal(
                        use,
                        "the kernel stores objects in it, and reaches the same row through another array; use one of them");
            }
        }
    }

    private void checkGaps(Use use) {
        if (use.isHeld) {
            return;
        }
        for (PackedArray.Gap gap : use.data().packed().gaps()) {
            List<Input> marks = use.parameters.stream()
                    .map(inputs::get)
                    .filter(input -> input.column() == gap.level().stored())
                    .toList();
            long ways = use.parameters.stream()
                    .map(index -> inputs.get(index).path())
                    .distinct()
                    .count();
            boolean isOnlyStored = marks.stream()
                            .filter(input -> input.view() == View.ONLY_STORED)
                            .count()
                    == ways;
            if (!isOnlyStored && !PackedData.toleratesNull(gap, use.mapping)) {
                throw refusal(use, PackedData.describe(gap));
            }
        }
    }

    private Object argumentFor(Use use, int index) {
        Input input = inputs.get(index);
        if (input.view() == View.CHECKED) {
            return 0;
        }
        if (input.view() == View.LONGEST_ROW) {
            return IntStream.of((int[]) use.data().column(input.column())).max().orElse(0);
        }
        if (use.mapping == null) {
            return use.data().column(input.column());
        }
        return use.data().mappingOf(input.column(), use.mapping);
    }

    /** A row that the kernel also gets by itself is still one row. */
    private void putRowsInPools() {
        List<RowPool> pools = privateUses()
                .flatMap(use -> use.data().packed().pools().values().stream())
                .toList();
        for (int index = 0; index < arguments.length; index++) {
            Object row = Views.dataOf(arguments[index]);
            for (RowPool pool : pools) {
                MemorySegment slice = row == null ? null : PackedData.sliceFor(row, pool, pool::elements);
                if (slice != null) {
                    if (arguments[index] instanceof Mapping) {
                        throw Views.refusal(
                                kernel,
                                index,
                                "it is a row of another argument, so it cannot have a mapping of its own");
                    }
                    arguments[index] = slice;
                    if (writes(index)) {
                        writtenPools.add(pool);
                    }
                }
            }
        }
    }

    private @Nullable RowPool poolOf(Use use, int index) {
        return use.data().packed().pools().get(inputs.get(index).column());
    }

    private Stream<Use> privateUses() {
        return uses.values().stream().filter(use -> !use.isHeld);
    }

    private boolean writes(int index) {
        ParameterInfo parameter = kernel.parameters().get(index);
        return parameter.kind() == ParameterInfo.Kind.POINTER && !parameter.readOnly();
    }

    private IllegalArgumentException refusal(Use use, String reason) {
        return Views.refusal(kernel, use.parameters.getFirst(), reason);
    }
}
