package org.joffload.loader.handles;

import static java.util.Objects.requireNonNull;

import java.util.List;
import org.joffload.Grid;
import org.joffload.Kernel;
import org.joffload.Launch;
import org.joffload.loader.binding.PackedTable;
import org.joffload.loader.binding.Specialisation;
import org.joffload.loader.launch.LoadedKernel;
import org.joffload.loader.launch.PackedLaunch;
import org.joffload.loader.queue.DeviceQueues;
import org.joffload.loader.queue.Resource;
import org.jspecify.annotations.Nullable;

/** A kernel as the user sees it. */
final class ManagedKernel implements Kernel {
    private final LoadedKernel kernel;
    // Null if the user's arguments are the kernel's own.
    private final @Nullable Specialisation objects;
    private final Resource program;
    private final DeviceQueues queues;
    private final PackedTable packed;

    ManagedKernel(LoadedKernel kernel, @Nullable Specialisation objects, Resource program, OpenDevice device) {
        this.kernel = kernel;
        this.objects = objects;
        this.program = program;
        queues = device.queues();
        packed = device.packed();
    }

    /** Checks and packs a launch for a queue or a graph. */
    static PackedLaunch pack(Kernel kernel, Grid grid, @Nullable Object @Nullable [] given) {
        ManagedKernel own = Handles.own(ManagedKernel.class, kernel, "a kernel");
        own.program.checkOpen();
        @Nullable Object[] arguments = own.asArray(given);
        Specialisation objects = own.objects;
        return objects == null
                ? own.kernel.bind(grid, own.packed.withRowsInPlace(arguments))
                : own.kernel.device().gate().call(() -> objects.bind(grid, arguments, objects.read(arguments)));
    }

    @Override
    public void run(Grid grid, @Nullable Object @Nullable ... given) {
        try (var _ = kernel.device().gate().enter()) {
            program.checkOpen();
            @Nullable Object[] arguments = asArray(given);
            if (objects == null) {
                kernel.run(queues.defaultQueue(), grid, packed.withRowsInPlace(arguments));
            } else {
                objects.run(queues.defaultQueue(), grid, arguments, objects.read(arguments));
            }
        }
    }

    @Override
    public Launch bind(Grid grid, @Nullable Object @Nullable ... arguments) {
        PackedLaunch packed = pack(this, grid, arguments);
        packed.check();
        return new ManagedLaunch(packed, queues);
    }

    /** Java passes a lone null, and a lone array of references, as the array of arguments itself. */
    private @Nullable Object[] asArray(@Nullable Object @Nullable [] given) {
        boolean isLone =
                given == null || (objects != null && given.getClass() != Object[].class && takesOneArrayOfReferences());
        return isLone ? new @Nullable Object[] {given} : requireNonNull(given);
    }

    private boolean takesOneArrayOfReferences() {
        List<String> declarations = kernel.info().declarations();
        return declarations.size() == 1 && declarations.getFirst().contains("[]");
    }

    @Override
    public String toString() {
        return kernel.toString();
    }
}
