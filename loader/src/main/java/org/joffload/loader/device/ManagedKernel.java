package org.joffload.loader.device;

import static java.util.stream.Collectors.joining;

import java.util.Optional;
import org.joffload.Grid;
import org.joffload.Kernel;
import org.joffload.Launch;
import org.joffload.spi.KernelInfo;
import org.joffload.spi.LaunchShape;
import org.joffload.spi.ParameterInfo;
import org.joffload.spi.PluginKernel;
import org.jspecify.annotations.Nullable;

/** A kernel, with what every launch needs to know about it worked out once. */
final class ManagedKernel implements Kernel {
    // Not only its resource: a program is closed when nothing refers to it any more.
    private final ManagedProgram program;
    private final KernelInfo info;
    private final PluginKernel plugin;
    private final int[] offsets;
    private final GridPlanner planner;
    private final @Nullable HiddenParameters hidden;

    ManagedKernel(ManagedProgram program, KernelInfo info, PluginKernel plugin) {
        this.program = program;
        this.info = info;
        this.plugin = plugin;
        offsets = info.parameterOffsets();
        planner = new GridPlanner(info, program.resource().device().info(), plugin.limits());
        hidden = info.translated().isPresent() ? new HiddenParameters(info) : null;
    }

    Resource program() {
        return program.resource();
    }

    DeviceCore device() {
        return program().device();
    }

    KernelInfo info() {
        return info;
    }

    PluginKernel plugin() {
        return plugin;
    }

    /** Returns null unless a front end wrote this kernel. */
    @Nullable
    HiddenParameters hidden() {
        return hidden;
    }

    /** One past the last parameter gives the size of them all. */
    int offsetOf(int parameter) {
        return offsets[parameter];
    }

    @Override
    public void run(Grid grid, @Nullable Object @Nullable ... arguments) {
        device().gate().run(() -> {
            if (BooleanArrays.areAmong(arguments)) {
                BooleanArrays booleans = new BooleanArrays(info, arguments);
                runChecked(grid, check(booleans.asBytes()));
                booleans.copyBack();
            } else {
                runChecked(grid, check(arguments));
            }
        });
    }

    private void runChecked(Grid grid, Arguments checked) {
        Optional<LaunchShape> shape = planner.plan(grid, checked.localBytes());
        boolean ran;
        do {
            ran = tryRun(checked, grid, shape);
        } while (!ran);
    }

    /** Returns false if another thread closed a region under this call, which must then map that data itself. */
    private boolean tryRun(Arguments checked, Grid grid, Optional<LaunchShape> shape) {
        try (CallMapping mapping = new CallMapping(device(), checked)) {
            if (shape.isEmpty()) {
                return true;
            }
            try {
                mapping.copyIn();
                device().defaultQueue().run(checked.pack(grid, shape));
            } catch (IllegalStateException closed) {
                if (mapping.isStale()) {
                    return false;
                }
                throw closed;
            }
            mapping.copyOut();
            return true;
        }
    }

    @Override
    public Launch bind(Grid grid, @Nullable Object @Nullable ... arguments) {
        Arguments checked = check(arguments);
        Optional<LaunchShape> shape = planner.plan(grid, checked.localBytes());
        if (!checked.hostData().isEmpty()) {
            device().gate()
                    .run(() ->
                            checked.hostData().forEach(given -> placeHeld(checked, given.parameter(), given.data())));
        }
        return checked.pack(grid, shape);
    }

    private Arguments check(@Nullable Object @Nullable [] arguments) {
        program().checkOpen();
        if (hidden != null) {
            hidden.translated().checkConstants().run();
        }
        // Java passes a lone null as the array itself.
        return new Arguments(this, arguments == null ? new @Nullable Object[] {null} : arguments);
    }

    private void placeHeld(Arguments checked, int index, MappedData data) {
        if (data.always()) {
            throw checked.refusal(index, "only run() copies, so always() cannot be used here");
        }
        Span held = checked.findHeld(index, data)
                .orElseThrow(() -> checked.refusal(
                        index,
                        "got " + data.range()
                                + " that no open region holds; pass a buffer, map it first, or use run()"));
        checked.place(index, held);
    }

    @Override
    public String toString() {
        return info.name()
                + info.parameters().stream().map(ParameterInfo::declaration).collect(joining(", ", "(", ")"));
    }
}
