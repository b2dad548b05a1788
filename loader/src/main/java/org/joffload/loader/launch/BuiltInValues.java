package org.joffload.loader.launch;

import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import org.joffload.internal.objects.HostValues;
import org.joffload.internal.objects.Snapshot;
import org.joffload.spi.Binding.Path;
import org.joffload.spi.KernelInfo;
import org.jspecify.annotations.Nullable;

/** The static values that were built into a kernel's code, as they were when it was loaded. */
public final class BuiltInValues {
    /** For a kernel whose classes are not the application's, so that nothing can change their values. */
    public static final BuiltInValues NONE = new BuiltInValues(List.of());

    /** Only final fields lead to the holder, which is null for a static field. */
    private record Value(Path path, Field field, @Nullable Object holder, Snapshot snapshot) {}

    private final List<Value> values;

    private BuiltInValues(List<Value> values) {
        this.values = values;
    }

    public static BuiltInValues of(KernelInfo kernel, HostValues host) {
        List<Value> values = new ArrayList<>();
        for (Path path : kernel.binding().constants()) {
            Object holder = path.members().size() == 1 ? null : host.at(path.parent());
            Field field = host.fieldOf(holder, path.members().getLast());
            values.add(new Value(path, field, holder, new Snapshot(HostValues.get(field, holder))));
        }
        return new BuiltInValues(values);
    }

    /** Returns null if all are as they were. */
    public @Nullable Path firstChanged() {
        // An iterator would allocate.
        for (int index = 0; index < values.size(); index++) {
            Value value = values.get(index);
            if (!value.snapshot().matches(HostValues.get(value.field(), value.holder()))) {
                return value.path();
            }
        }
        return null;
    }

    void check() {
        Path changed = firstChanged();
        if (changed != null) {
            throw new IllegalStateException(
                    HostValues.textOf(changed)
                            + " has changed since it was built into the kernel; pass it as an argument, or load the image again");
        }
    }
}
