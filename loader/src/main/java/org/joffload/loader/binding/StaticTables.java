package org.joffload.loader.binding;

import java.lang.foreign.MemorySegment;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.joffload.internal.objects.Snapshot;
import org.joffload.loader.faults.Damage;
import org.joffload.loader.launch.LoadedKernel;
import org.joffload.loader.memory.Buffer;
import org.joffload.loader.memory.DeviceMemory;
import org.joffload.loader.memory.Span;
import org.joffload.spi.Binding;
import org.joffload.spi.KernelInfo;
import org.jspecify.annotations.Nullable;

/**
 * Lets a lambda on a queue read a static table that no region holds, as a method does. A launch gets a copy on the device, which
 * is used again for as long as the table stays as it is.
 */
final class StaticTables {
    private static final class Copy extends Buffer {
        private final Snapshot snapshot;

        Copy(Span span, Snapshot snapshot) {
            super(span, Content.of(Optional.empty(), false), null);
            this.snapshot = snapshot;
        }

        @Override
        public boolean isWrapped() {
            return false;
        }
    }

    private final Map<Integer, Copy> byParameter = new ConcurrentHashMap<>();

    /** Changes the arguments in place. The caller is inside the runtime's gate. */
    void replaceIn(@Nullable Object[] arguments, LoadedKernel kernel) {
        KernelInfo info = kernel.info();
        for (int index = 0; index < arguments.length; index++) {
            Object table = arguments[index];
            if (table != null
                    && table.getClass().isArray()
                    && info.binding().inputs().get(index).path().argument() == Binding.Path.STATIC
                    && info.parameters().get(index).readOnly()
                    && Stream.of(arguments).filter(table::equals).count() == 1
                    && !kernel.home().mappings().holdsAnyOf(Stream.of(table))) {
                Copy known = byParameter.get(index);
                Copy copy = known != null && known.snapshot.matches(table)
                        ? known
                        : upload(table, kernel.home().memory());
                byParameter.put(index, copy);
                arguments[index] = copy;
            }
        }
    }

    private static Copy upload(Object table, DeviceMemory memory) {
        MemorySegment bytes = Snapshot.bytesOf(table);
        Span span = memory.allocate(
                bytes.byteSize(), "the copy of a static table", Damage.ofBuffer(), fresh -> fresh.write(bytes));
        span.owner().closeWhenDropped(span.lease());
        return new Copy(span, new Snapshot(table));
    }
}
